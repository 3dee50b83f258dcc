#pragma once

#include <deque>

#include "engine/run/project_job.hpp"

namespace assay {

using Jobs = std::deque<ProjectJob>;

/// Has the adapters carry them out. Tests then have their results. Benchmarks and fuzz targets are
/// only built and enlisted, and their jobs are left for `finish_jobs`.
Task<> run_jobs(RunContext& context, Jobs& jobs);
Task<> finish_jobs(Jobs& jobs);

}  // namespace assay
