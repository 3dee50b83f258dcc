#pragma once

#include <optional>

#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"
#include "interfaces/framework.hpp"

namespace assay::dotnet {

/// A project, built for one target framework.
struct Target final : Program {
  /// Of one that failed, only `framework` is known.
  BuildReport report;
  std::optional<TestResult> failure;
  /// False if the setting `frameworks` leaves it out. It may not have been built.
  bool is_wanted = true;
  Installation installation;
  /// Differs whenever the assembly could. `k_no_hash` if it is not known what it came from.
  Hash build = k_no_hash;
  /// The same, but an edit to the bodies of methods leaves it as it is.
  Hash declarations = k_no_hash;
};

}  // namespace assay::dotnet
