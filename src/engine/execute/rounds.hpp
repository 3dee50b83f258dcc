#pragma once

#include "engine/run/project_job.hpp"

namespace assay {

/// Carries out a plan and publishes its results: once, or as often as the run is to be repeated.
Task<> execute_plan(ProjectJob& job, const Plan& plan);

}  // namespace assay
