#pragma once

#include <vector>

#include "adapters/job.hpp"
#include "model/finding.hpp"

namespace assay::go {

/// For `assay doctor`: the route of each of a package's suites, and why.
std::vector<Finding> examine_suites(const Project& project, const std::string& root,
                                    const Settings& settings, const Environment& environment);

}  // namespace assay::go
