#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"
#include "interfaces/job.hpp"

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
Task<> build_projects(RunServices& services, const Installation& installation,
                      std::vector<ProjectContext*> contexts,
                      std::function<void(ProjectContext&, Build)> on_built);

}  // namespace assay::dotnet
