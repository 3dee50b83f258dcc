#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"
#include "ecosystems/dotnet/project/build_report.hpp"

namespace assay::dotnet {

/// Tells an edit to C# sources from any other change.
struct BuildSurvey {
  /// One for each report.
  std::vector<Hash> sources;
  /// The names of the projects' files, and the state of those that the build reads besides sources.
  Hash frame = k_no_hash;
  /// What the compiler has written, and the copies of that.
  Hash products = k_no_hash;
};

/// What is remembered of a build, besides its inputs.
struct BuildNotes {
  /// The texts of the reports of the project and of all that it refers to.
  Strings reports;
  /// Those that the project's files read.
  Strings properties;
  /// What the restore depended on. `k_no_hash` after a failure.
  Hash restored = k_no_hash;
  /// The state of the output folders. `k_no_hash` after a failure.
  Hash outputs = k_no_hash;
  WallTime started;
  WallTime ended;
  /// The recipe, and the inputs that the survey leaves out. `k_no_hash` unless the build is plain.
  Hash basis = k_no_hash;
  /// See `Target`.
  Hash declarations = k_no_hash;
  BuildSurvey survey;

  [[nodiscard]] std::vector<BuildReport> parsed_reports() const;
  [[nodiscard]] std::string encode() const;
  static BuildNotes decode(std::string_view bytes);
};

}  // namespace assay::dotnet
