#pragma once

#include "engine/run/project_job.hpp"

namespace assay {

/// The pipeline from a build on: list, select, plan, run.
Task<> run_built_project(ProjectJob& job, Built built);

}  // namespace assay
