#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"
#include "ecosystems/dotnet/project/build_report.hpp"

namespace assay::dotnet {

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

  [[nodiscard]] std::vector<BuildReport> parsed_reports() const;
  [[nodiscard]] std::string encode() const;
  static BuildNotes decode(std::string_view bytes);
};

}  // namespace assay::dotnet
