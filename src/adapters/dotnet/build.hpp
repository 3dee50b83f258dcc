#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "adapters/dotnet/build_report.hpp"
#include "adapters/dotnet/sdk.hpp"
#include "adapters/job.hpp"

namespace assay::dotnet {

/// A project, built for one target framework.
struct Target {
  /// Of one that failed, only `framework` is known.
  BuildReport report;
  std::optional<TestResult> failure;
  /// False if the setting `frameworks` leaves it out. It may not have been built.
  bool is_wanted = true;
};

struct Build {
  std::vector<Target> targets;
  /// Differs whenever the assemblies could. `k_no_hash` if it is not known what they came from.
  Hash identity = k_no_hash;
};

/// Builds those projects whose inputs have changed. `on_built` gets each job that has a target to
/// run, as soon as it has; the others have failed.
Task<> build_projects(Host& host, const Installation& installation, std::vector<Job*> jobs,
                      std::function<void(Job&, Build)> on_built);

}  // namespace assay::dotnet
