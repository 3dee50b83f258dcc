#include "ecosystems/cmake/frameworks/catch2/framework.hpp"

#include <array>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/cmake/cases/scanner.hpp"
#include "ecosystems/cmake/frameworks/catch2/console_run.hpp"
#include "ecosystems/cmake/frameworks/catch2/decoder.hpp"

namespace assay::cmake {
namespace {

/// The test spec for a name. It ignores case, and a `*` at either end is a wildcard all the same,
/// so it can let in others.
std::string catch2_spec(std::string_view name) {
  name = trim(name);
  std::string spec = name.starts_with("exclude:") ? "*" : "";
  for (const char c : name) {
    if (contains(R"(\,[]")", {&c, 1}) || (spec.empty() && contains("~-#", {&c, 1}))) {
      spec += '\\';
    }
    spec += c;
  }
  return spec;
}

/// The name that a discovery module has made a spec of.
std::string name_in_spec(std::string_view spec) {
  if (spec.starts_with("\"#") && spec.ends_with('"')) {
    spec = spec.substr(1, spec.size() - 2);
  }
  std::string name;
  for (std::size_t at = 0; at < spec.size(); ++at) {
    if (spec[at] == '\\' && spec.find_first_of(R"(\,[];)", at + 1) == at + 1) {
      ++at;
    }
    name += spec[at];
  }
  return name;
}

/// With one of these, a report would be lost or a case left out if assay chose the cases itself.
bool has_own_reporting(const Strings& words) {
  return has_option(words, {"-r", "--reporter", "-o", "--out", "-c", "--section", "--shard-count",
                            "-l", "--list-tests", "--list-tags", "--list-test-names-only",
                            "--list-reporters", "-h", "--help", "--libidentify"});
}

void ask_for_xml(Strings& words) {
  append(words, {"--reporter", "xml"});
  // It refuses an option that comes twice.
  static const Regex durations(R"(^(-[a-z]*d|--durations)\b)");
  if (std::ranges::none_of(words,
                           [](const std::string& word) { return durations.found_in(word); })) {
    append(words, {"--durations", "yes"});
  }
}

class Catch2Driver final : public CaseDriver {
 public:
  Catch2Driver(const NativeProgram& program, ProjectContext& context)
      : CaseDriver(program, context, " - "), m_root(context.services().root()) {}

  ListingStep list() override {
    if (has_own_reporting(program().command.arguments)) {
      return Declined{};
    }
    return CommandQuery{command_with({"--libidentify"}), k_listing_limit,
                        std::bind_front(&Catch2Driver::read_version, this)};
  }

  /// Version 2 exits with the number of failed assertions.
  [[nodiscard]] Traits traits() const override {
    return {.failure_exit = Traits::FailureExit::any_code,
            .renews_children = true,
            .can_shuffle = true};
  }

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override {
    const auto apart =
        std::ranges::find_if(tests, std::bind_front(&Catch2Driver::uses_console, this));
    return apart == tests.begin() ? 1 : CaseDriver::capacity({tests.begin(), apart}, everything);
  }

  void explain(const Node& node, TestResult& result) const override {
    CaseDriver::explain(node, result);
    if (result.verdict == Verdict::failed && result.location.file.empty()) {
      result.location = paths().first_in(result.message);
    }
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    // As under CTest, a program all of whose cases are skipped fails unless it is told otherwise.
    const bool accepts_skips =
        program().is_discovered ? program().entries.front().first.properties.skip_code.has_value()
                                : !is_whole(batch);
    ProcessLaunch launch{batch.command};
    launch.may_fork = !program().has_launcher();
    Strings& words = launch.command.arguments;
    if (!is_whole(batch)) {
      Strings specs;
      for (const Node* test : batch.tests) {
        for (const std::string& name : spellings_of(case_of(*test).name)) {
          specs.push_back(catch2_spec(name));
        }
      }
      words.push_back(join(specs, ","));
    }
    for (const std::string& section : sections_of(batch)) {
      words.push_back("--section=" + section);
    }
    if (const Node& first = *batch.tests.front(); uses_console(&first)) {
      launch.decoder = std::make_shared<ConsoleRun>(first, m_version, accepts_skips, events);
      append(words, {"--reporter", "console"});
    } else {
      launch.decoder =
          std::make_shared<Catch2Decoder>(paths(), events, extent_of(batch), accepts_skips);
      ask_for_xml(words);
    }
    if (batch.seed) {
      append(words, {"--order", "rand", "--rng-seed", std::to_string(*batch.seed)});
    }
    return launch;
  }

 private:
  [[nodiscard]] bool uses_console(const Node* test) const {
    const ListedCase& each = case_of(*test);
    const auto [known, is_new] = m_uses_console.try_emplace(each.file);
    if (is_new) {
      const std::string file = join_path(m_root, paths().at(each.file, each.line).file);
      known->second = needs_real_streams(read_file(file).value_or(""), m_version);
    }
    return known->second;
  }

  [[nodiscard]] Command command_with(const Strings& flags) const {
    Command command = program().command;
    append(command.arguments, flags);
    return command;
  }

  [[nodiscard]] Command listing_command(Strings flags) const {
    // A discovery module can be told to register hidden cases.
    if (program().is_discovered) {
      flags.emplace_back("*,[.]");
    }
    return command_with(flags);
  }

  ListingStep read_version(const Captured& identified) {
    static const Regex version(R"(framework: +Catch.*\nversion: +(\d+)\.)");
    const auto match = version.find(identified.output);
    m_version = match ? parse_int(match->at(1)).value_or(0) : 0;
    if (m_version < 2) {
      return unlisted(identified);
    }
    Strings flags = m_version == 2 ? Strings{"--list-test-names-only", "--verbosity", "high"}
                                   : Strings{"--list-tests", "--reporter", "xml"};
    return CommandQuery{listing_command(std::move(flags)), k_listing_limit,
                        std::bind_front(&Catch2Driver::read_listing, this)};
  }

  ListingStep read_listing(const Captured& listed) {
    std::optional<std::vector<ListedCase>> cases = read_catch2_listing(listed.output);
    // Version 2 exits with the number of cases.
    if (m_version == 2 && listed.exit && listed.exit->signal == 0) {
      cases = read_catch2_names(listed.output);
    }
    if (!cases || (cases->empty() && !listed.ok())) {
      return unlisted(listed);
    }
    if (m_version > 2) {
      return take_sorted(std::move(*cases));
    }
    return CommandQuery{listing_command({"--list-tests"}), k_listing_limit,
                        [this, named = std::move(*cases)](const Captured& described) mutable {
                          add_catch2_tags(described.output, named);
                          return take_sorted(std::move(named));
                        }};
  }

  /// Version 3 can list them in a random order.
  ListingStep take_sorted(std::vector<ListedCase> cases) {
    std::ranges::stable_sort(cases, {}, [](const ListedCase& each) {
      return std::tie(each.file, each.line, each.name);
    });
    return take_cases(std::move(cases));
  }

  std::string m_root;
  int m_version = 0;
  /// By the file of a case.
  mutable std::map<std::string, bool> m_uses_console;
};

class Catch2 final : public NativeFramework {
 public:
  /// A text of each version's reporters, and a symbol of the shared library.
  [[nodiscard]] Strings marks() const override {
    return {" is a Catch v", "Catch2TestRun", "_ZN5Catch7AutoRegC"};
  }

  /// The module puts the name right after the program, and the project's own flags after that.
  [[nodiscard]] std::optional<Registration> registration_of(
      const CTestEntry& entry, std::optional<std::size_t> program) const override {
    const Strings& words = entry.command;
    if (!program || *program + 1 >= words.size()) {
      return std::nullopt;
    }
    Properties others = entry.properties;
    if (others.skip_code == k_all_skipped_code) {
      others.skip_code.reset();
    }
    const auto name = words.begin() + static_cast<int>(*program) + 1;
    Strings flags(name + 1, words.end());
    std::erase(flags, "");
    const bool is_judged = others.need_own_process() || has_own_reporting(flags);
    Registration registration{{words.begin(), name}, *program, name_in_spec(*name), is_judged};
    if (!has_own_reporting(flags)) {
      append(registration.command, flags);
    }
    return registration;
  }

  [[nodiscard]] bool covers(std::string_view filter, std::string_view handle) const override {
    return trim(filter) == trim(handle) || is_mangled_form(filter, handle);
  }

  [[nodiscard]] Strings command_alone(const CTestEntry& entry, const Registration& registration,
                                      const Node& test) const override {
    Strings words = entry.command;
    words.at(registration.program + 1) = catch2_spec(test.handle);
    return words;
  }

 private:
  void scan_source(FileScan& found, std::string_view text) const override {
    using enum CaseMacro::Role;
    static constexpr auto k_macros = std::to_array<CaseMacro>({
        {"TEST_CASE"},
        {"TEST_CASE_METHOD", test, "", 1},
        {"TEST_CASE_PERSISTENT_FIXTURE", test, "", 1},
        {"SCENARIO", test, "Scenario: "},
        {"SCENARIO_METHOD", test, "Scenario: ", 1},
        {"TEMPLATE_TEST_CASE", test_template},
        {"TEMPLATE_TEST_CASE_SIG", test_template},
        {"TEMPLATE_PRODUCT_TEST_CASE", test_template},
        {"TEMPLATE_PRODUCT_TEST_CASE_SIG", test_template},
        {"TEMPLATE_LIST_TEST_CASE", test_template},
        {"TEMPLATE_TEST_CASE_METHOD", test_template, "", 1},
        {"TEMPLATE_TEST_CASE_METHOD_SIG", test_template, "", 1},
        {"TEMPLATE_PRODUCT_TEST_CASE_METHOD", test_template, "", 1},
        {"TEMPLATE_PRODUCT_TEST_CASE_METHOD_SIG", test_template, "", 1},
        {"TEMPLATE_LIST_TEST_CASE_METHOD", test_template, "", 1},
        {"SECTION", section},
        {"DYNAMIC_SECTION", section},
        {"GIVEN", section, "Given: "},
        {"AND_GIVEN", section, "And given: "},
        {"WHEN", section, "When: "},
        {"AND_WHEN", section, "And when: "},
        {"THEN", section, "Then: "},
        {"AND_THEN", section, "And: "},
    });
    scan_cases(found, text, k_macros, "CATCH_");
  }

  [[nodiscard]] std::shared_ptr<SimpleDriver> drive(const NativeProgram& program,
                                                    ProjectContext& context) const override {
    return std::make_shared<Catch2Driver>(program, context);
  }
};

}  // namespace

std::shared_ptr<const NativeFramework> make_catch2_framework() {
  return std::make_shared<Catch2>();
}

}  // namespace assay::cmake
