#pragma once

#include "interfaces/job.hpp"

namespace assay::javascript {

/// Compiles a project, and runs each of its configurations that the selection reaches.
Task<> run_project(RunServices& services, ProjectContext& context);

}  // namespace assay::javascript
