#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/command.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace assay::cmake {

/// The properties of a test: see cmake-properties(7).
struct Properties {
  std::string working_folder;
  Strings environment;
  Strings environment_changes;
  std::optional<Duration> timeout;
  bool disabled = false;
  Strings required_files;

  bool will_fail = false;
  std::optional<int> skip_code;
  Strings pass_patterns;
  Strings fail_patterns;
  Strings skip_patterns;

  Strings depends;
  Strings fixtures_required;
  Strings fixtures_set_up;
  Strings fixtures_cleaned_up;
  Strings locks;
  bool run_serial = false;
  int processors = 1;

  auto operator<=>(const Properties&) const = default;

  /// Whether they are about a whole process, which rules out running its tests in batches.
  [[nodiscard]] bool need_own_process() const;
};

struct CTestEntry {
  std::string name;
  /// Empty if CTest did not find the program.
  Strings command;
  Properties properties;
  /// Where the project added it.
  std::string file;
  int line = 0;
  /// The files of all the calls that led there.
  Strings callers;

  /// A script that the build wrote has added it, as those of the discovery modules do.
  [[nodiscard]] bool is_generated() const { return !file.ends_with("CMakeLists.txt"); }
};

/// Reads the output of `ctest --show-only=json-v1`.
Result<std::vector<CTestEntry>> parse_ctest_listing(std::string_view json);
/// Inherited filters and shards would silently hide tests, even from the discovery step of a build.
Environment without_gtest_controls(Environment environment);
/// The command as CTest would start it.
Result<Command> command_for(Strings arguments, const Properties& properties,
                            Environment environment);

}  // namespace assay::cmake
