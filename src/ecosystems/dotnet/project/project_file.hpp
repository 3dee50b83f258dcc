// What an MSBuild file says on its face. Evaluating it would take a second, so this only guesses
// which projects have tests, and which files to scan. A build then tells the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay::dotnet {

/// Its paths are absolute. Those that depend on unknown properties are left out.
struct ProjectFile {
  enum class Hint : std::uint8_t { none, conditional, plain };

  /// Whether it names a test framework, or says that it is a test project.
  Hint tests = Hint::none;
  bool denies_tests = false;
  bool has_default_sources = true;
  /// Paths, or patterns with `*`.
  Strings included;
  Strings removed;
  /// The patterns of its other items, such as files to copy.
  Strings data_patterns;
  Strings references;
  Strings imports;
  /// The names of imported files whose folders are not known.
  Strings imported_names;
  /// The properties that it reads, any of which the environment can set.
  Strings properties;
};

bool is_project_file(std::string_view path);
/// `written` as a path from `folder`, which may have backslashes and `%20`.
std::string resolve_msbuild_path(std::string_view folder, std::string_view written);
Result<ProjectFile> read_project_file(const std::string& path);

}  // namespace assay::dotnet
