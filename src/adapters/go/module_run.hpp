#pragma once

#include <vector>

#include "adapters/job.hpp"

namespace assay::go {

/// Carries out the jobs of one module's packages. Those whose kept binary is current start at
/// once, without the go command. The others are built together, and each starts as it is linked.
Task<> run_module(Host& host, std::vector<Job*> jobs);

}  // namespace assay::go
