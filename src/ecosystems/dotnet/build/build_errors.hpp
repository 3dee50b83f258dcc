#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay::dotnet {

struct BuildError {
  /// Empty if MSBuild does not say.
  std::string project;
  /// Only for a project that has several.
  std::string framework;
  std::string text;
  Location location;
};

/// MSBuild's form of an error is the same in every language. Paths in `text` and `location` are
/// made relative to `root`.
std::vector<BuildError> parse_build_errors(std::string_view output, const std::string& root);
/// Adds the remedy to the errors of a restore.
TestResult build_failure(const std::vector<BuildError>& errors);

}  // namespace assay::dotnet
