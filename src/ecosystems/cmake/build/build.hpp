#pragma once

#include <optional>
#include <string>

#include "ecosystems/cmake/build/benchmark_programs.hpp"
#include "interfaces/job.hpp"

namespace assay::cmake {

struct Build {
  std::string folder;
  /// Empty if there is no choice to make.
  std::string configuration;
  /// Keeps other assay processes from building there.
  Lease lock;
  /// In a build for benchmarks, which makes nothing else.
  std::vector<BenchmarkProgram> benchmarks;
};

/// Configures if need be, and builds. After a failure it errs the job's tests and gives nothing, as
/// it does for a job that is not needed.
Task<std::optional<Build>> build_project(RunServices& services, ProjectContext& context);

}  // namespace assay::cmake
