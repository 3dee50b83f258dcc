#pragma once

#include "adapters/job.hpp"

namespace assay::cmake {

/// Builds a project, asks it for its tests, and runs the selected ones.
Task<> run_project(Host& host, Job& job);

}  // namespace assay::cmake
