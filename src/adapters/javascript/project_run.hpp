#pragma once

#include "adapters/job.hpp"

namespace assay::javascript {

/// Compiles a project, and runs each of its configurations that the selection reaches.
Task<> run_project(Host& host, Job& job);

}  // namespace assay::javascript
