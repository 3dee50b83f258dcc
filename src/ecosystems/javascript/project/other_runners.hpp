#pragma once

#include <vector>

#include "interfaces/ecosystem.hpp"

namespace assay::javascript {

/// The test files among `paths` that belong to a framework that their test script does not start,
/// or to no project.
std::vector<LeftOut> tests_of_other_runners(FileIndex& files, const Strings& paths,
                                            const std::vector<const Project*>& projects);

}  // namespace assay::javascript
