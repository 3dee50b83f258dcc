#pragma once

#include "interfaces/job.hpp"

namespace assay::cmake {

/// Builds a project, asks it for its tests, and runs the selected ones.
Task<> run_project(RunServices& services, ProjectContext& context);

}  // namespace assay::cmake
