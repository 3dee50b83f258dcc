// The way of every project through a run:
//
//   current? -> build -> list -> select -> plan -> run
//
// pipeline.cpp has the first two steps, which take a group of projects, since one `go` or MSBuild
// command builds many. built_project.cpp has the rest, which starts for each project as soon as it
// is built. Build systems and frameworks only answer; no step is theirs to order or to skip.
#pragma once

#include "engine/run/project_job.hpp"

namespace assay {

/// Tests then have their results. Benchmarks and fuzz targets are only built and deferred, and
/// their jobs are left for `finish_jobs`.
Task<> run_jobs(RunContext& context, Jobs& jobs);
Task<> finish_jobs(Jobs& jobs);

}  // namespace assay
