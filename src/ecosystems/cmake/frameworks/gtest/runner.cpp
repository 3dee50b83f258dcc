#include "ecosystems/cmake/frameworks/gtest/runner.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"
#include "ecosystems/cmake/frameworks/gtest/report.hpp"
#include "ecosystems/cmake/frameworks/gtest/values.hpp"

namespace assay::cmake {
namespace {

/// A longer filter goes into a file.
constexpr std::size_t k_max_inline_filter = std::size_t{8} << 10;

bool is_reserved(char c) {
  return contains(":-*?\n", {&c, 1});
}

bool fits(std::string_view pattern, std::string_view name) {
  return std::ranges::equal(pattern, name, [](char p, char n) { return p == '?' || p == n; });
}

/// Passes the decoder's events on for the tests of one batch.
class Relay {
 public:
  Relay(const Batch& batch, const Strings& all_names, Attempt& attempt)
      : m_batch(batch), m_known(all_names.begin(), all_names.end()), m_attempt(attempt) {
    for (const Node* test : batch.tests) {
      m_unstarted.emplace(test->handle, test);
    }
  }

  [[nodiscard]] bool saw_failure() const { return m_saw_failure; }

  bool start(std::string_view name) {
    const auto next = m_unstarted.lower_bound(name);
    const bool is_wanted = next != m_unstarted.end() && next->first == name;
    if (is_wanted) {
      m_current = m_unstarted.extract(next).mapped();
      m_started.insert(m_current->handle);
      m_attempt.started(*m_current);
    } else {
      m_is_repeat = m_started.contains(name);
    }
    return is_wanted || m_known.contains(name);
  }

  /// For a result from the report: starts its test, unless that is running or has had its end.
  bool resume(std::string_view name) {
    if (m_current != nullptr) {
      return m_current->handle == name;
    }
    return (m_unstarted.contains(name) || !m_started.contains(name)) && start(name);
  }

  void output(std::string_view bytes) { m_attempt.output(m_current, bytes); }

  void end(TestResult result) {
    // A failure on a repeat has no result to go in, so it must stay unexplained.
    m_saw_failure |= result.verdict == Verdict::failed && !std::exchange(m_is_repeat, false);
    if (const Node* test = std::exchange(m_current, nullptr)) {
      m_attempt.ended(*test, std::move(result));
    }
  }

  void skip_the_rest() {
    while (!m_unstarted.empty() && start(m_unstarted.begin()->first)) {
      end({.verdict = Verdict::skipped, .message = "the program's set-up skipped all its tests"});
    }
  }

  /// The suite's node, if one of its tests is in the batch.
  [[nodiscard]] const Node* suite_named(const std::string& suite, const Node& program) const {
    const auto test = std::ranges::find_if(
        m_batch.tests, [&](const Node* each) { return each->handle.starts_with(suite + "."); });
    const Node* node = test == m_batch.tests.end() ? nullptr : *test;
    while (node != nullptr && node->parent != &program) {
      node = node->parent;
    }
    return node;
  }

 private:
  const Batch& m_batch;
  std::unordered_set<std::string_view> m_known;
  Attempt& m_attempt;
  std::multimap<std::string_view, const Node*> m_unstarted;
  std::unordered_set<std::string_view> m_started;
  const Node* m_current = nullptr;
  bool m_is_repeat = false;
  bool m_saw_failure = false;
};

/// For a program with a printer of its own, or whose output a test has kept captured. Returns
/// whether it ended in order.
bool relay_report(const std::string& report_file, Relay& relay) {
  auto cases = read_gtest_report(report_file);
  if (!cases) {
    return false;
  }
  for (GTestCase& each : *cases) {
    if (each.result && relay.resume(each.full_name())) {
      relay.end(std::move(*each.result));
    }
  }
  return true;
}

}  // namespace

std::string gtest_filter(const Strings& wanted, const Strings& all) {
  const std::unordered_set<std::string_view> is_wanted(wanted.begin(), wanted.end());
  Strings patterns = wanted;
  Strings excluded;
  for (std::string& pattern : patterns) {
    std::ranges::replace_if(pattern, is_reserved, '?');
    if (contains(pattern, "?")) {
      std::ranges::copy_if(all, std::back_inserter(excluded), [&](const std::string& name) {
        return fits(pattern, name) && !is_wanted.contains(name) &&
               std::ranges::none_of(name, is_reserved);
      });
    }
  }
  return join(patterns, ":") + (excluded.empty() ? "" : "-") + join(excluded, ":");
}

Result<Command> GTestRunner::command_for(const Batch& batch, const std::string& report_file) {
  Strings arguments = m_program.command;
  append(arguments, {"--gtest_color=no", "--gtest_output=json:" + report_file});
  if (batch.tests.size() < m_program.runnable_names.size()) {
    Strings names;
    std::ranges::transform(batch.tests, std::back_inserter(names), &Node::handle);
    arguments.push_back("--gtest_filter=" + gtest_filter(names, m_program.runnable_names));
  }
  if (arguments.back().size() > k_max_inline_filter) {
    const std::string flag_file = m_services.scratch_path("gtest-flags");
    if (auto written = write_file(flag_file, arguments.back()); !written) {
      return fail(written.error());
    }
    arguments.back() = "--gtest_flagfile=" + flag_file;
  }
  auto command = cmake::command_for(std::move(arguments), m_properties, m_services.environment());
  // Older versions ignore a variable that they do not know, but refuse such a flag.
  if (command && batch.stop_at_failure) {
    command->environment["GTEST_FAIL_FAST"] = "1";
  }
  return command;
}

Task<Ending> GTestRunner::run(const Batch& batch, Attempt& attempt) {
  const std::string report_file = m_services.scratch_path("gtest-report.json");
  auto command = command_for(batch, report_file);
  Ending ending;
  if (!command) {
    ending.exit = fail(command.error());
    co_return ending;
  }
  Relay relay(batch, m_program.runnable_names, attempt);
  GTestDecoder decoder({std::bind_front(&Relay::start, &relay),
                        std::bind_front(&Relay::output, &relay),
                        std::bind_front(&Relay::end, &relay)});
  Launch launch{.command = std::move(*command),
                .on_output = [&](std::string_view bytes) { decoder.feed(bytes); }};
  if (m_debugger) {
    m_debugger->hold(launch, attempt);
  }
  ending.exit = co_await attempt.execute(launch);
  decoder.finish();
  if (!ending.exit) {
    co_return ending;
  }
  ending.silent = !decoder.has_begun();
  ending.orderly = decoder.has_ended() || relay_report(report_file, relay);
  remove_all(report_file);
  if (decoder.skipped_everything()) {
    relay.skip_the_rest();
  }
  if (!ending.orderly) {
    ending.culprit = relay.suite_named(decoder.suite_between_tests(), *m_program.node);
  } else if (decoder.failed_outside_tests() && !ending.silent) {
    ending.fault = "an assertion failed outside any test";
    ending.culprit = relay.suite_named(decoder.failed_suite(), *m_program.node);
  } else if (!ending.exit->ok() && (ending.exit->code != 1 || !relay.saw_failure())) {
    ending.fault =
        fmt::format("the test process {} after its tests had ended", ending.exit->describe());
  }
  co_return ending;
}

void GTestRunner::explain(const Node& /*node*/, TestResult& result) const {
  const std::string_view output = result.output;
  const std::string_view heading =
      result.verdict == Verdict::skipped ? ": Skipped\n" : ": Failure\n";
  const auto at = output.find(heading);
  if (result.verdict == Verdict::errored || at == std::string_view::npos) {
    // A failed assert() or a sanitizer names a place.
    result.location = m_places.first_in(result.reason == Reason::not_run ? result.message : output);
    return;
  }
  const auto line_start = output.rfind('\n', at) + 1;
  result.message = excerpt_of(trim(output.substr(at + heading.size())), k_max_message);
  if (result.verdict == Verdict::failed) {
    result.location = m_places.first_in(output.substr(line_start));
    result.comparison = gtest_comparison(result.message);
  }
}

}  // namespace assay::cmake
