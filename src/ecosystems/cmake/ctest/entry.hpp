#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/command.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "interfaces/plan.hpp"

namespace assay::cmake {

constexpr std::string_view k_group_count_variable = "CTEST_RESOURCE_GROUP_COUNT";

/// One requirement of RESOURCE_GROUPS.
struct ResourceNeed {
  int group = 0;
  std::string type;
  int slots = 1;

  auto operator<=>(const ResourceNeed&) const = default;
};

/// The properties of a test: see cmake-properties(7). The rest are its labels, or serve dashboards.
struct Properties {
  std::string working_folder;
  Strings environment;
  Strings environment_changes;
  std::optional<Duration> timeout;
  TimeoutSignal timeout_signal;
  /// Once the output matches one of the patterns, the test has this much time.
  Strings timeout_patterns;
  Duration timeout_after_match{};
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
  bool has_affinity = false;
  double cost = 0;
  std::vector<ResourceNeed> resources;
  std::string generated_resource_file;

  auto operator<=>(const Properties&) const = default;

  /// Whether they are about a whole process, which rules out running its tests in batches.
  [[nodiscard]] bool need_own_process() const;
};

struct CTestEntry {
  std::string name;
  /// Empty if CTest did not find the program.
  Strings command;
  Properties properties;
  Strings labels;
  /// Where the project added it.
  std::string file;
  int line = 0;
  /// The files of all the calls that led there.
  Strings callers;
  /// In CTest's list.
  std::size_t position = 0;
  /// Another test depends on it, and may need what it leaves running.
  bool is_awaited = false;

  /// A script that the build wrote has added it, as those of the discovery modules do.
  [[nodiscard]] bool is_generated() const { return !file.ends_with("CMakeLists.txt"); }
};

/// Reads the output of `ctest --show-only=json-v1`.
Result<std::vector<CTestEntry>> parse_ctest_listing(std::string_view json);
/// Inherited shards, repeats and reports would clash with assay's own.
Environment without_gtest_controls(Environment environment);
/// For a step in which a discovery module may list tests, from which a filter would hide some.
Environment discovery_environment(Environment environment);
/// The command as CTest would start it.
Result<Command> command_for(Strings arguments, const Properties& properties,
                            Environment environment);

}  // namespace assay::cmake
