// What `assay doctor` says of a project, from its files alone.

#pragma once

#include <string>
#include <vector>

#include "interfaces/ecosystem.hpp"

namespace assay::javascript {

std::string describe_project(const Project& project, FileIndex& files, const Settings& settings);

std::vector<DoctorLine> examine_project(const Project& project, FileIndex& files,
                                        const Settings& settings, const Environment& environment);

}  // namespace assay::javascript
