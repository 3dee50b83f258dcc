#pragma once

#include <string>
#include <vector>

#include "ecosystems/dotnet/build/build_errors.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// One run of MSBuild, for projects that share an SDK and a solution.
struct MsBuildOrder {
  /// `dotnet msbuild` with the user's properties, in a folder that gets the right SDK.
  Command command;
  Strings projects;
  bool restores = false;
};

struct BuildOutcome {
  /// The text of each BuildReport.
  Strings reports;
  std::vector<BuildError> errors;
  /// For a project that has neither a report nor an error.
  std::string last_words;
};

/// `text` as a value that MSBuild reads back unchanged.
std::string msbuild_escaped(std::string_view text);
Task<BuildOutcome> run_msbuild(RunServices& services, const MsBuildOrder& order);

}  // namespace assay::dotnet
