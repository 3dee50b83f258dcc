#include "ecosystems/cmake/ctest/listing.hpp"

#include <algorithm>
#include <set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"

namespace assay::cmake {
namespace {

// CTest's listing tells none of these variables, and would run the commands. So CMake reads the
// custom file, and CTest starts in a folder of assay's whose scripts lead to the project's.
constexpr std::string_view k_custom_script = R"cmake(
file(WRITE "${assay_answers}/before" "${CTEST_CUSTOM_PRE_TEST}")
file(WRITE "${assay_answers}/after" "${CTEST_CUSTOM_POST_TEST}")
file(WRITE "${assay_answers}/CTestCustom.cmake"
     "set(CTEST_CUSTOM_TESTS_IGNORE [=====[${CTEST_CUSTOM_TESTS_IGNORE}]=====])")
)cmake";
constexpr std::string_view k_test_script = R"(
file(WRITE "${assay_answers}/resources" "${CTEST_RESOURCE_SPEC_FILE}")
unset(CTEST_RESOURCE_SPEC_FILE)
)";

std::string quoted_argument(std::string text) {
  for (const std::string_view special : {"\\", "\"", "$"}) {
    text = replace_all(text, special, fmt::format("\\{}", special));
  }
  return '"' + text + '"';
}

std::string first_file_in(const std::string& folder, std::initializer_list<const char*> names) {
  const auto* found = std::ranges::find_if(
      names, [&](const char* name) { return is_file(join_path(folder, name)); });
  return found == names.end() ? "" : join_path(folder, *found);
}

Task<Result<>> write_scripts(RunServices& services, std::string folder, std::string tested,
                             Environment environment) {
  const auto write = [&](const char* name, const char* command, const std::string& path,
                         std::string_view rest) {
    return write_file(join_path(folder, name),
                      fmt::format("{}({})\nset(assay_answers {}){}", command, quoted_argument(path),
                                  quoted_argument(folder), rest));
  };
  const std::string custom = first_file_in(tested, {"CTestCustom.cmake", "CTestCustom.ctest"});
  Result<> written = make_folders(folder).and_then(
      [&] { return write("CTestTestfile.cmake", "subdirs", tested, k_test_script); });
  if (!written || custom.empty()) {
    co_return written;
  }
  written = write("read.cmake", "include", custom, k_custom_script);
  const Command command{
      {"cmake", "-Wno-dev", "-P", join_path(folder, "read.cmake")}, tested, environment};
  const Captured read = co_await services.capture(command, Duration::zero());
  co_return written && !read.ok() ? fail("{}{}", read.errors, read.failure("reading " + custom))
                                  : written;
}

/// As CTest cuts a custom command: at spaces, unless they are quoted or escaped.
Strings words_of_command(std::string_view text) {
  Strings words;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    std::string& word = words.emplace_back();
    const std::string_view ends = contains("\"'", text.substr(0, 1)) ? text.substr(0, 1) : " \t";
    text.remove_prefix(ends.size() == 1 ? 1 : 0);
    for (; !text.empty() && !contains(ends, text.substr(0, 1)); text.remove_prefix(1)) {
      text.remove_prefix(text.size() > 1 && text.front() == '\\' ? 1 : 0);
      word += text.front();
    }
    consume(text, ends);
  }
  return words;
}

void take_variables(const std::string& folder, const std::string& tested, CTestRules& rules) {
  const auto value = [&](const char* name) {
    return read_file(join_path(folder, name)).value_or("");
  };
  for (const auto& [name, commands] :
       {std::pair{"before", &rules.before}, {"after", &rules.after}}) {
    const std::string list = value(name);
    for (const std::string_view text : split(list, ';')) {
      if (Strings words = words_of_command(text); !words.empty()) {
        commands->push_back({std::move(words), tested, rules.environment});
      }
    }
  }
  if (const std::string file = value("resources"); rules.resource_file.empty() && !file.empty()) {
    rules.resource_file = join_path(tested, file);
  }
}

/// The `TimeOut` that `include(CTest)` writes, from DART_TESTING_TIMEOUT or CTEST_TEST_TIMEOUT.
std::optional<Duration> configured_timeout(const CTestFolders& folders) {
  const std::string file =
      first_file_in(folders.build, {"CTestConfiguration.ini", "DartConfiguration.tcl"});
  std::string settings = read_file(file).value_or("");
  settings += "\n" + (folders.preset ? join(folders.preset->overwrites, "\n") : "");
  int seconds = 0;
  for (std::string_view line : split_lines(settings)) {
    if (consume(line, "TimeOut:") || consume(line, "TimeOut=")) {
      seconds = parse_int(leading_word(trim(line))).value_or(0);
    }
  }
  return seconds > 0 ? std::optional<Duration>(std::chrono::seconds(seconds)) : std::nullopt;
}

/// Zero and the empty text leave it to the machine.
std::optional<int> parallel_level(std::string_view text, int machines) {
  const std::optional<int> level = trim(text).empty() ? 0 : parse_int(text);
  return level == 0 ? machines : level;
}

Result<> apply_preset(const TestPreset& preset, const std::string& folder, int machines,
                      CTestRules& rules) {
  auto execution = preset.execution;
  const std::string repeat = execution["repeat"]["mode"].text();
  if (execution["showOnly"].exists() || !is_one_of(repeat, {"", "until-pass"})) {
    return fail("assay cannot honour {} of the test preset {}: choose another with --preset",
                repeat.empty() ? "showOnly" : "the repeat mode " + repeat, preset.name);
  }
  rules.retries = std::max(0, execution["repeat"]["count"].integer() - 1);
  rules.stops_on_failure = execution["stopOnFailure"].is_true();
  if (const Json& jobs = execution["jobs"]; jobs.exists()) {
    rules.jobs = jobs.integer() > 0 ? jobs.integer() : machines;
  }
  if (const double seconds = execution["timeout"].number(); seconds > 0) {
    rules.timeout = reported_seconds(seconds);
  }
  if (!preset.resource_file.empty()) {
    rules.resource_file = join_path(folder, preset.resource_file);
  }
  return {};
}

Result<CTestRules> rules_of(const RunServices& services, const CTestFolders& folders) {
  CTestRules rules{.environment = without_gtest_controls(services.environment()),
                   .timeout = configured_timeout(folders)};
  for (const auto& [name, value] : folders.preset ? folders.preset->environment : Environment()) {
    rules.environment[name] = value;
  }
  rules.environment["CTEST_INTERACTIVE_DEBUG_MODE"] = "1";
  if (!folders.configuration.empty()) {
    rules.environment["CMAKE_CONFIG_TYPE"] = folders.configuration;
  }
  if (const auto level = rules.environment.find("CTEST_PARALLEL_LEVEL");
      level != rules.environment.end()) {
    rules.jobs = std::max(1, parallel_level(level->second, services.parallelism()).value_or(1));
  }
  if (folders.preset) {
    const Result<> applied =
        apply_preset(*folders.preset, folders.build, services.parallelism(), rules);
    if (!applied) {
      return fail(applied.error());
    }
  }
  rules.jobs = services.run_options().jobs.value_or(rules.jobs);
  return rules;
}

Command listing_command(const CTestFolders& folders, const std::string& scripts,
                        const RunServices& services, const CTestRules& rules) {
  Command command{
      {"ctest", "--show-only=json-v1"}, scripts, discovery_environment(services.environment())};
  if (folders.preset) {
    command.folder = folders.source;
    append(command.arguments,
           {"--preset", folders.preset->name, "--overwrite", "BuildDirectory=" + scripts});
  }
  if (folders.preset && !folders.preset->resource_file.empty()) {
    append(command.arguments, {"--resource-spec-file", rules.resource_file});
  }
  if (!folders.configuration.empty()) {
    append(command.arguments, {"-C", folders.configuration});
  }
  return command;
}

/// Works out what takes all of the entries.
void complete(CTestListing& listing, const CTestFolders& folders) {
  std::set<std::string> awaited;
  for (const CTestEntry& entry : listing.entries) {
    awaited.insert(entry.properties.depends.begin(), entry.properties.depends.end());
  }
  for (std::size_t position = 0; CTestEntry & entry : listing.entries) {
    entry.position = position++;
    entry.is_awaited = awaited.contains(entry.name);
    if (const std::string& made = entry.properties.generated_resource_file; !made.empty()) {
      listing.rules.resource_file = join_path(folders.build, made);
    }
  }
  listing.rules.environment.erase(std::string(k_group_count_variable));
  if (!listing.rules.resource_file.empty()) {
    listing.rules.environment.emplace(k_group_count_variable, "0");
  }
}

}  // namespace

Task<Result<CTestListing>> ask_ctest(RunServices& services, const CTestFolders& folders) {
  Result<CTestRules> rules = rules_of(services, folders);
  if (!rules) {
    co_return fail(rules.error());
  }
  CTestListing listing{.rules = std::move(*rules)};
  for (const std::string& tested : folders.tested) {
    const std::string scripts = services.scratch_path("ctest");
    const Result<> written =
        co_await write_scripts(services, scripts, tested, listing.rules.environment);
    if (!written) {
      co_return fail(written.error());
    }
    const Command command = listing_command(folders, scripts, services, listing.rules);
    const Captured listed = co_await services.capture(command, Duration::zero());
    if (!listed.ok()) {
      co_return fail("{}{}", listed.errors, listed.failure("ctest"));
    }
    Result<std::vector<CTestEntry>> entries;
    co_await offload([&] { entries = parse_ctest_listing(listed.output); });
    if (!entries) {
      co_return fail(entries.error());
    }
    for (CTestEntry& entry : *entries) {
      entry.properties.working_folder = join_path(tested, entry.properties.working_folder);
      listing.entries.push_back(std::move(entry));
    }
    take_variables(scripts, tested, listing.rules);
  }
  complete(listing, folders);
  co_return listing;
}

}  // namespace assay::cmake
