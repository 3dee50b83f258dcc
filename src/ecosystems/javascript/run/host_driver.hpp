#pragma once

#include "ecosystems/javascript/project/configurations.hpp"

namespace assay::javascript {

/// For tests in an Extension Host that assay starts itself.
std::shared_ptr<Driver> make_host_driver(const ConfiguredTests& program, ProjectContext& context);

}  // namespace assay::javascript
