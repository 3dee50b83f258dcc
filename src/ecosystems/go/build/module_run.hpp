#pragma once

#include <vector>

#include "interfaces/job.hpp"

namespace assay::go {

/// Carries out the jobs of one module's packages. Those whose kept binary is current start at
/// once, without the go command. The others are built together, and each starts as it is linked.
Task<> run_module(RunServices& services, std::vector<ProjectContext*> contexts);

}  // namespace assay::go
