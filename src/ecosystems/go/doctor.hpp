#pragma once

#include <vector>

#include "interfaces/services.hpp"
#include "model/doctor_line.hpp"

namespace assay::go {

/// For `assay doctor`: the route of each of a package's suites, and why.
std::vector<DoctorLine> examine_suites(const Project& project, const std::string& root,
                                       const Settings& settings, const Environment& environment);

}  // namespace assay::go
