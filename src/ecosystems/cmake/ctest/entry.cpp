#include "ecosystems/cmake/ctest/entry.hpp"

#include <algorithm>
#include <map>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {
namespace {

/// gtest_discover_tests sets it on every test.
constexpr std::string_view k_gtest_skip_pattern = R"(\[  SKIPPED \])";

std::vector<ResourceNeed> read_resource_groups(const Json& groups) {
  std::vector<ResourceNeed> needs;
  for (int index = 0; const Json& group : groups.items()) {
    for (const Json& each : group["requirements"].items()) {
      needs.push_back({index, each[".type"].text(), each["slots"].integer()});
    }
    ++index;
  }
  return needs;
}

Properties read_properties(const Json& list) {
  static const std::map<std::string, Strings Properties::*> lists{
      {"ENVIRONMENT", &Properties::environment},
      {"ENVIRONMENT_MODIFICATION", &Properties::environment_changes},
      {"REQUIRED_FILES", &Properties::required_files},
      {"PASS_REGULAR_EXPRESSION", &Properties::pass_patterns},
      {"FAIL_REGULAR_EXPRESSION", &Properties::fail_patterns},
      {"SKIP_REGULAR_EXPRESSION", &Properties::skip_patterns},
      {"DEPENDS", &Properties::depends},
      {"FIXTURES_REQUIRED", &Properties::fixtures_required},
      {"FIXTURES_SETUP", &Properties::fixtures_set_up},
      {"FIXTURES_CLEANUP", &Properties::fixtures_cleaned_up},
      {"RESOURCE_LOCK", &Properties::locks}};
  static const std::map<std::string, bool Properties::*> flags{
      {"DISABLED", &Properties::disabled},
      {"WILL_FAIL", &Properties::will_fail},
      {"PROCESSOR_AFFINITY", &Properties::has_affinity},
      {"RUN_SERIAL", &Properties::run_serial}};
  Properties properties;
  for (const Json& property : list.items()) {
    const std::string name = property["name"].text();
    const Json value = property["value"];
    if (const auto field = lists.find(name); field != lists.end()) {
      properties.*field->second = value.texts();
    } else if (const auto flag = flags.find(name); flag != flags.end()) {
      properties.*flag->second = value.is_true();
    } else if (name == "WORKING_DIRECTORY") {
      properties.working_folder = value.text();
    } else if (name == "TIMEOUT") {
      properties.timeout = reported_seconds(value.number());
    } else if (name == "SKIP_RETURN_CODE") {
      properties.skip_code = value.integer();
    } else if (name == "PROCESSORS") {
      properties.processors = value.integer();
    } else if (name == "TIMEOUT_AFTER_MATCH") {
      properties.timeout_patterns = value["regex"].texts();
      properties.timeout_after_match = reported_seconds(value["timeout"].number());
    } else if (name == "TIMEOUT_SIGNAL_NAME") {
      properties.timeout_signal.name = value.text();
    } else if (name == "TIMEOUT_SIGNAL_GRACE_PERIOD") {
      properties.timeout_signal.grace = reported_seconds(value.number());
    } else if (name == "COST") {
      properties.cost = value.number();
    } else if (name == "RESOURCE_GROUPS") {
      properties.resources = read_resource_groups(value);
    } else if (name == "GENERATED_RESOURCE_SPEC_FILE") {
      properties.generated_resource_file = value.text();
    }
  }
  return properties;
}

/// The calls that led to each `add_test`.
class Backtraces {
 public:
  explicit Backtraces(const Json& graph)
      : m_files(graph["files"].texts()), m_frames(graph["nodes"].items()) {}

  /// The outermost call is the project's own, whatever functions it went through.
  void locate(CTestEntry& entry, Json index) const {
    for (std::size_t steps = 0; index.exists() && steps < m_frames.size(); ++steps) {
      const std::size_t position = index.integer();
      if (position >= m_frames.size()) {
        return;
      }
      const Json& frame = m_frames[position];
      const std::size_t file = frame["file"].integer();
      if (frame["line"].exists() && file < m_files.size()) {
        entry.file = m_files[file];
        entry.line = frame["line"].integer();
        entry.callers.push_back(entry.file);
      }
      index = frame["parent"];
    }
  }

 private:
  Strings m_files;
  std::vector<Json> m_frames;
};

/// One `NAME=operation:value` of ENVIRONMENT_MODIFICATION.
Result<> apply_change(std::string_view change, const Environment& original,
                      Environment& environment) {
  const auto equals = change.find('=');
  const auto colon = change.find(':', equals);
  const std::string name(change.substr(0, equals));
  std::string_view operation =
      colon == std::string_view::npos ? "" : change.substr(equals + 1, colon - equals - 1);
  const std::string value(change.substr(colon + 1));
  if (operation == "unset" || (operation == "reset" && !original.contains(name))) {
    environment.erase(name);
    return {};
  }
  if (operation == "set" || operation == "reset") {
    environment[name] = operation == "set" ? value : original.at(name);
    return {};
  }
  for (const auto& [kind, separator] :
       {std::pair{"string_", ""}, {"path_list_", ":"}, {"cmake_list_", ";"}}) {
    if (consume(operation, kind) && is_one_of(operation, {"append", "prepend"})) {
      std::string& current = environment[name];
      const std::string_view between = current.empty() ? "" : separator;
      current = operation == "append" ? fmt::format("{}{}{}", current, between, value)
                                      : fmt::format("{}{}{}", value, between, current);
      return {};
    }
  }
  return fail("its ENVIRONMENT_MODIFICATION '{}' is not NAME=OPERATION:VALUE", change);
}

}  // namespace

bool Properties::need_own_process() const {
  return will_fail || skip_code || !pass_patterns.empty() || !fail_patterns.empty() ||
         !timeout_patterns.empty() || !fixtures_set_up.empty() || !fixtures_cleaned_up.empty() ||
         std::ranges::any_of(skip_patterns,
                             [](const auto& pattern) { return pattern != k_gtest_skip_pattern; });
}

Result<std::vector<CTestEntry>> parse_ctest_listing(std::string_view json) {
  // A test script may print before the listing does.
  const auto start = json.starts_with('{') ? 0 : json.find("\n{\n") + 1;
  const auto listing = Json::parse(json.substr(start));
  if (!listing) {
    return fail("ctest printed no list of tests. assay needs CMake 3.14 or later. It printed:\n{}",
                json.substr(0, 2000));
  }
  const Backtraces backtraces((*listing)["backtraceGraph"]);
  std::vector<CTestEntry> entries;
  for (const Json& test : (*listing)["tests"].items()) {
    CTestEntry& entry = entries.emplace_back(CTestEntry{
        test["name"].text(), test["command"].texts(), read_properties(test["properties"])});
    for (const Json& property : test["properties"].items()) {
      if (property["name"].text() == "LABELS") {
        entry.labels = property["value"].texts();
      }
    }
    backtraces.locate(entry, test["backtrace"]);
  }
  return entries;
}

Environment without_gtest_controls(Environment environment) {
  for (const char* name :
       {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_SHARD_STATUS_FILE", "GTEST_OUTPUT",
        "GTEST_BRIEF", "GTEST_REPEAT", "GTEST_FAIL_FAST", "GTEST_FLAGFILE",
        "GTEST_ALSO_RUN_DISABLED_TESTS", "TESTBRIDGE_TEST_ONLY", "TESTBRIDGE_TEST_RUNNER_FAIL_FAST",
        "XML_OUTPUT_FILE", "TEST_PREMATURE_EXIT_FILE"}) {
    environment.erase(name);
  }
  return environment;
}

Environment discovery_environment(Environment environment) {
  environment.erase("GTEST_FILTER");
  return without_gtest_controls(std::move(environment));
}

Result<Command> command_for(Strings arguments, const Properties& properties,
                            Environment environment) {
  if (arguments.empty()) {
    return fail("CTest cannot find its program: check the COMMAND of its add_test");
  }
  for (const std::string& setting : properties.environment) {
    if (const auto equals = setting.find('='); equals != std::string::npos) {
      environment[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else {
      environment.erase(setting);
    }
  }
  Command command{std::move(arguments), properties.working_folder, environment};
  for (const std::string& change : properties.environment_changes) {
    if (auto applied = apply_change(change, environment, command.environment); !applied) {
      return fail(applied.error());
    }
  }
  return command;
}

}  // namespace assay::cmake
