#include "ecosystems/cmake/frameworks/gtest/driver.hpp"

#include <algorithm>
#include <unordered_set>

#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"
#include "ecosystems/cmake/frameworks/gtest/filter.hpp"
#include "ecosystems/cmake/frameworks/gtest/report.hpp"
#include "ecosystems/cmake/frameworks/gtest/values.hpp"

namespace assay::cmake {
namespace {

/// A longer filter goes into a file.
constexpr std::size_t k_max_inline_filter = std::size_t{8} << 10;

using NameSet = std::unordered_set<std::string_view>;

/// Follows the console, and falls back on the report file.
class GTestRun final : public Decoder {
 public:
  GTestRun(const NameSet& known, std::string report_file, EventSink& events)
      : m_known(known), m_report_file(std::move(report_file)), m_events(events) {}

  void feed(std::string_view bytes) override { m_console.feed(bytes); }

  /// For a run that writes the project's own report, and so not the one that assay reads.
  void fall_back_on(Command command) { m_fallback = std::move(command); }

  Conclusion finish(const Exit& /*exit*/) override {
    m_console.finish();
    if (std::optional<Command> again = std::exchange(m_fallback, std::nullopt);
        again && !m_console.has_begun()) {
      return Continued{std::move(*again)};
    }
    // `--gtest_brief` prints the summary alone.
    const bool is_heard = m_console.has_begun() && m_console.has_ended();
    const bool has_ended = is_heard || take_report() || m_console.has_ended();
    remove_all(m_report_file);
    if (m_console.skipped_everything()) {
      m_events.emit(event::Ended{
          TestRef::group,
          {.verdict = Verdict::skipped, .message = "the program's set-up skipped all its tests"}});
    }
    if (!has_ended) {
      return Vanished{.culprit = m_events.test(m_console.suite_between_tests(), TestRef::none),
                      .was_silent = !m_console.has_begun()};
    }
    if (m_console.failed_outside_tests() && m_console.has_begun()) {
      return Finished{.fault = "an assertion failed outside any test",
                      .culprit = m_events.test(m_console.failed_suite(), TestRef::none)};
    }
    return Finished{};
  }

 private:
  bool start(std::string_view name) {
    const auto known = m_known.find(name);
    if (known == m_known.end()) {
      return false;
    }
    m_running = *known;
    m_current = m_events.test(name, TestRef::none);
    m_events.emit(event::Started{m_current});
    return true;
  }

  void end(TestResult result) {
    m_ended.insert(std::exchange(m_running, {}));
    m_events.emit(event::Ended{std::exchange(m_current, TestRef::none), std::move(result)});
  }

  /// For a program with a printer of its own, or whose output a test has kept captured. Returns
  /// whether it ended in order.
  bool take_report() {
    auto cases = read_gtest_report(m_report_file);
    if (!cases) {
      return false;
    }
    const NameSet on_the_console = m_ended;
    for (GTestCase& each : *cases) {
      const std::string name = each.full_name();
      if (each.result &&
          (m_running.empty() ? !on_the_console.contains(name) && start(name) : m_running == name)) {
        end(std::move(*each.result));
      }
    }
    return true;
  }

  const NameSet& m_known;
  std::string m_report_file;
  EventSink& m_events;
  std::optional<Command> m_fallback;
  std::string_view m_running;
  TestRef m_current = TestRef::none;
  NameSet m_ended;
  GTestDecoder m_console{
      {std::bind_front(&GTestRun::start, this),
       [this](std::string_view bytes) { m_events.emit(event::Output{m_current, bytes}); },
       std::bind_front(&GTestRun::end, this)}};
};

/// With these, it runs other tests than it lists, or none.
bool runs_only_as_a_whole(const Command& command) {
  return command.environment.contains("GTEST_TOTAL_SHARDS") ||
         std::ranges::any_of(command.arguments, [](const std::string& word) {
           return is_one_of(word, {"--gtest_list_tests", "--help", "-h"});
         });
}

bool has_own_report(const Command& command) {
  return command.environment.contains("GTEST_OUTPUT") ||
         std::ranges::any_of(command.arguments, [](const std::string& word) {
           return word.starts_with("--gtest_output");
         });
}

/// A flag counts before its variable, and any value but a few is true.
bool runs_disabled_tests(const Command& command) {
  std::string value = value_of(command.environment, "GTEST_ALSO_RUN_DISABLED_TESTS");
  for (std::string_view word : command.arguments) {
    if (consume(word, k_gtest_disabled_flag)) {
      value = consume(word, "=") ? word : "1";
    }
  }
  return !value.empty() && !contains("0fF", value.substr(0, 1));
}

class GTestDriver final : public SimpleDriver {
 public:
  GTestDriver(const NativeProgram& program, ProjectContext& context)
      : m_program(program),
        m_context(context),
        m_services(context.services()),
        m_paths(program.paths),
        m_isolates(context.settings().get<bool>("isolate")) {}

  ListingStep list() override {
    if (!m_program.is_discovered && runs_only_as_a_whole(m_program.command)) {
      return Declined{};
    }
    if (const std::string filter = value_of(m_services.environment(), "GTEST_FILTER");
        !m_program.is_discovered && !is_one_of(filter, {"", "*"})) {
      m_context.warn(fmt::format(
          "GTEST_FILTER is set to {}, so programs that add_test registers may leave cases out",
          filter));
    }
    const std::string file = m_services.scratch_path("gtest-list.json");
    Command command = m_program.command;
    append(command.arguments, {"--gtest_list_tests", "--gtest_output=json:" + file});
    return CommandQuery{std::move(command), k_listing_limit,
                        std::bind_front(&GTestDriver::read_listing, this, file)};
  }

  [[nodiscard]] std::vector<Marking> markings(const Nodes& selected) const override {
    std::vector<Marking> disabled;
    for (const Node* test : selected) {
      if (!m_runnable.contains(test->handle)) {
        disabled.push_back({.test = test, .exclusion = "disabled"});
      }
    }
    return disabled;
  }

  [[nodiscard]] Traits traits() const override { return {.can_shuffle = true}; }

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool /*everything*/) const override {
    return m_isolates ? 1 : tests.size();
  }

  /// Its suites have names too, for what goes wrong between their tests.
  [[nodiscard]] std::optional<std::vector<TestName>> names(const Batch& batch) const override {
    std::vector<TestName> names;
    NameSet suites;
    for (const Node* test : batch.tests) {
      const std::string_view handle = test->handle;
      names.push_back({test->handle, test});
      if (const auto suite = handle.substr(0, handle.find('.')); suites.insert(suite).second) {
        const Node* node = test;
        while (node->parent->parent != &test->root()) {
          node = node->parent;
        }
        names.push_back({std::string(suite), node});
      }
    }
    return names;
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    const std::string report_file = m_services.scratch_path("gtest-report.json");
    const std::string report_flag = "--gtest_output=json:" + report_file;
    const auto decoder = std::make_shared<GTestRun>(m_runnable, report_file, events);
    ProcessLaunch launch{batch.command, decoder};
    launch.may_fork = !m_program.has_launcher();
    Strings& arguments = launch.command.arguments;
    append(arguments, {"--gtest_color=no", report_flag});
    if (batch.seed) {
      append(arguments, {"--gtest_shuffle", fmt::format("--gtest_random_seed={}", *batch.seed)});
    }
    if (batch.tests.size() < m_runnable_names.size()) {
      Strings names;
      std::ranges::transform(batch.tests, std::back_inserter(names), &Node::handle);
      arguments.push_back(std::string(k_gtest_filter_flag) + gtest_filter(names, m_runnable_names));
    }
    if (arguments.back().size() > k_max_inline_filter) {
      const std::string flag_file = m_services.scratch_path("gtest-flags");
      if (auto written = write_file(flag_file, arguments.back()); !written) {
        return fail(written.error());
      }
      arguments.back() = "--gtest_flagfile=" + flag_file;
    }
    // Older versions ignore a variable that they do not know, but refuse such a flag.
    if (batch.stop_at_failure) {
      launch.command.environment["GTEST_FAIL_FAST"] = "1";
    }
    if (has_own_report(batch.command) && batch.tests.size() == m_runnable_names.size()) {
      decoder->fall_back_on(launch.command);
      std::erase(arguments, report_flag);
    }
    return launch;
  }

  void explain(const Node& /*node*/, TestResult& result) const override {
    const std::string_view output = result.output;
    const std::string_view heading =
        result.verdict == Verdict::skipped ? ": Skipped\n" : ": Failure\n";
    const auto at = output.find(heading);
    if (result.verdict == Verdict::errored || at == std::string_view::npos) {
      // A failed assert() or a sanitizer names a place.
      result.location =
          m_paths.first_in(result.reason == Reason::not_run ? result.message : output);
      return;
    }
    const auto line_start = output.rfind('\n', at) + 1;
    result.message = excerpt_of(trim(output.substr(at + heading.size())), k_max_message);
    if (result.verdict == Verdict::failed) {
      result.location = m_paths.first_in(output.substr(line_start));
      result.comparison = gtest_comparison(result.message);
    }
  }

 private:
  ListingStep read_listing(const std::string& file, const Captured& listed) {
    const Result<std::vector<GTestCase>> cases = read_gtest_report(file);
    // What an earlier test or command makes may be what its tests are generated from.
    const auto lacks_instances = [](const GTestCase& each) {
      return each.suite == "GoogleTestVerification";
    };
    if (m_program.follows_others && !m_program.is_discovered &&
        (!cases || cases->empty() || std::ranges::any_of(*cases, lacks_instances))) {
      return Declined{};
    }
    if (!cases) {
      const bool has_own_main = !m_program.is_discovered && listed.exit && listed.exit->signal == 0;
      return has_own_main ? ListingStep(Declined{}) : listing_failure(listed);
    }
    if (cases->empty()) {
      return Listing{.problem = TestResult::errored(
                         Reason::not_run,
                         "the program has no tests: does its --gtest_filter match any, and are "
                         "they linked in?")};
    }
    Command command = m_program.command;
    append(command.arguments, m_services.run_options().arguments);
    const bool runs_disabled = runs_disabled_tests(command);
    for (const GTestCase& each : *cases) {
      if (runs_disabled || !each.is_disabled()) {
        m_runnable_names.push_back(each.full_name());
      }
    }
    m_runnable = {m_runnable_names.begin(), m_runnable_names.end()};
    return Listing{arrange(*cases, m_paths)};
  }

  const NativeProgram& m_program;
  ProjectContext& m_context;
  RunServices& m_services;
  PathResolver m_paths;
  bool m_isolates;
  /// All that the command runs when it is given no further filter.
  Strings m_runnable_names;
  NameSet m_runnable;
};

}  // namespace

std::shared_ptr<SimpleDriver> make_gtest_driver(const NativeProgram& program,
                                                ProjectContext& context) {
  return std::make_shared<GTestDriver>(program, context);
}

}  // namespace assay::cmake
