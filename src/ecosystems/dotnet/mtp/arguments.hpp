// The arguments that a project gives its program of Microsoft.Testing.Platform. Server mode heeds
// most of them, but leaves the choice of tests and the exit code to its client.
#pragma once

#include <string>

#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay::dotnet {

struct PlatformArguments {
  /// For every process.
  Strings common;
  /// Reports, coverage and dumps, which a listing is not to write.
  Strings for_runs;
  /// The framework's own filters.
  Strings filters;
  /// The value of `--filter`, which is among those.
  std::string case_filter;
  /// Of `--treenode-filter`, which is not.
  std::string tree_filter;
  /// Of `--settings`, as it is written.
  std::string settings;
  int least_tests = 1;
  /// The options that assay's own take the place of.
  Strings unheeded;
};

/// An error names an option under which no test would run as assay asks.
Result<PlatformArguments> sort_platform_arguments(const Strings& words);

}  // namespace assay::dotnet
