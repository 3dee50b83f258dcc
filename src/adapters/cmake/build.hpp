#pragma once

#include <optional>
#include <string>

#include "adapters/cmake/benchmark_programs.hpp"
#include "adapters/job.hpp"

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
Task<std::optional<Build>> build_project(Host& host, Job& job);

}  // namespace assay::cmake
