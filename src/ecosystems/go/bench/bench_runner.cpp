#include "ecosystems/go/bench/bench_runner.hpp"

#include <algorithm>
#include <ranges>

#include "base/text/json.hpp"
#include "ecosystems/go/bench/bench_decoder.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "model/bench/baseline.hpp"

namespace assay::go {
namespace {

/// A package and its external test package can both declare a name. They run in that order.
int earlier_namesakes(const Node& function) {
  return static_cast<int>(std::ranges::count_if(function.parent->children, [&](const Node* other) {
    return other->confirmed && other->key == function.key &&
           other->occurrence < function.occurrence;
  }));
}

/// Follows one function. It counts as running for all of the process, so that it is told of what
/// TestMain or its suite's hooks do.
class BenchRelay {
 public:
  BenchRelay(const BenchSetup& setup, const Batch& batch, Attempt& attempt)
      : m_setup(setup), m_batch(batch), m_attempt(attempt) {
    const Node& function = function_of(*batch.tests.front());
    m_namesakes_to_come = earlier_namesakes(function);
    open(function);
  }

  void take(const BenchEvent& event) {
    if (event.type == BenchEvent::Type::started && event.text == m_open.front().name) {
      m_is_following = m_namesakes_to_come-- == 0;
      m_open.front().has_run = m_open.front().has_run || m_is_following;
    } else if (!m_is_following) {
      m_has_failed = m_has_failed || event.type == BenchEvent::Type::ended;
    } else if (event.type == BenchEvent::Type::output) {
      m_attempt.output(m_open.back().node, event.text);
    } else if (event.type == BenchEvent::Type::started) {
      start(event.text);
    } else {
      end(event);
    }
  }

  /// After an orderly end. Returns whether anything has failed.
  bool conclude() {
    close_down_to(0);
    return m_has_failed;
  }

 private:
  struct Open {
    const Node* node = nullptr;
    std::string name;
    std::optional<TestResult> result;
    bool has_run = false;
    bool has_children = false;
  };

  void open(const Node& node) {
    m_open.push_back({&node, benchmark_name(node)});
    m_attempt.started(node);
  }

  void start(std::string_view name) {
    const auto inner_first = std::views::reverse(m_open);
    const auto parent = std::ranges::find_if(
        inner_first, [&](const Open& each) { return name.starts_with(each.name + "/"); });
    if (parent != inner_first.end()) {
      close_down_to(inner_first.end() - parent);
      m_open.back().has_children = true;
      const std::string key(name.substr(m_open.back().name.size() + 1));
      open(m_attempt.learn(*m_open.back().node, {.key = key, .kind = Kind::bench}));
      m_open.back().has_run = true;
    }
  }

  /// What the test around a suite's method does, it does to the method.
  void end(const BenchEvent& event) {
    const auto named = std::ranges::find(m_open, event.text, &Open::name);
    const bool is_measured = event.type == BenchEvent::Type::measured;
    if (named == m_open.end() && (is_measured || !event.text.starts_with("Test"))) {
      return;
    }
    close_down_to(named == m_open.end() ? 1 : named - m_open.begin() + 1);
    std::optional<TestResult>& result = m_open.back().result;
    if (!is_measured && (!result || event.verdict == Verdict::failed)) {
      result = TestResult{.verdict = event.verdict};
    } else if (is_measured && !result) {
      // One that skips after its first round still gets a line, with no iterations.
      result = event.sample.iterations == 0 ? TestResult{.verdict = Verdict::skipped}
                                            : m_setup.passed(*m_open.back().node, event.sample);
    }
    close_down_to(std::max<std::size_t>(m_open.size() - 1, 1));
  }

  void close_down_to(std::size_t depth) {
    for (; m_open.size() > depth; m_open.pop_back()) {
      const Open& last = m_open.back();
      const bool is_on_the_way = std::ranges::none_of(
          m_batch.tests, [&](const Node* wanted) { return last.node->is_within(*wanted); });
      const bool is_parent =
          last.has_run && (last.has_children || is_on_the_way || !m_batch.fatal.empty());
      const TestResult result = last.result.value_or(
          is_parent ? TestResult{.verdict = Verdict::passed}
                    : TestResult::errored(Reason::not_run, "Go reported no measurement of it"));
      m_has_failed = m_has_failed || result.verdict == Verdict::failed;
      m_attempt.ended(*last.node, result);
    }
  }

  const BenchSetup& m_setup;
  const Batch& m_batch;
  Attempt& m_attempt;
  std::vector<Open> m_open;
  int m_namesakes_to_come = 0;
  bool m_is_following = true;
  bool m_has_failed = false;
};

}  // namespace

TestResult BenchSetup::passed(const Node& benchmark, Sample sample) const {
  Measurement measurement{.package = benchmark.root().label,
                          .name = benchmark_name(benchmark),
                          .toolchain = toolchain,
                          .samples = {std::move(sample)}};
  if (!services.run_options().bench.profile.empty()) {
    Profile profile{services.profile_path(function_of(benchmark)), go, "/ui/flamegraph"};
    append(profile.viewer.arguments,
           {"tool", "pprof", "-no_browser", "-http=127.0.0.1:", profile.file});
    measurement.profile = std::move(profile);
  }
  return {.verdict = Verdict::passed,
          .measurement = std::make_shared<const Measurement>(std::move(measurement))};
}

std::size_t BenchRunner::capacity(const Nodes& tests, bool /*everything*/) const {
  return filter_capacity(tests);
}

Command BenchRunner::command_for(const Batch& batch) const {
  const Node& function = function_of(*batch.tests.front());
  const bool is_method = function.parent != &function.root();
  Strings flags{"-test.v=test2json",
                "-test.paniconexit0",
                "-test.fullpath",
                "-test.benchmem",
                "-test.run=" + (is_method ? run_pattern({function.parent}) : "^$"),
                "-test.bench=" + run_pattern(batch.tests)};
  if (const std::string skipped = skip_pattern(batch); !skipped.empty()) {
    flags.push_back("-test.skip=" + skipped);
  }
  if (const std::string& kind = m_setup.services.run_options().bench.profile; !kind.empty()) {
    flags.push_back(
        fmt::format("-test.{}profile={}", kind, m_setup.services.profile_path(function)));
  }
  Command command = m_setup.command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  if (is_method) {
    command.environment["ASSAY_BENCHMARK"] = go_name(function);
  }
  return command;
}

Task<Ending> BenchRunner::run(const Batch& batch, Attempt& attempt) {
  BenchRelay relay(m_setup, batch, attempt);
  BenchDecoder decoder([&](const BenchEvent& event) { relay.take(event); });
  const Launch launch{.command = command_for(batch),
                      .on_output = [&](std::string_view bytes) { decoder.feed(bytes); },
                      .can_dump_stacks = true};
  Ending ending;
  ending.exit = co_await attempt.execute(launch);
  decoder.finish();
  if (const auto conclusion = decoder.conclusion(); conclusion && ending.exit) {
    ending.orderly = true;
    if (!relay.conclude() && (!ending.exit->ok() || conclusion == Verdict::failed)) {
      ending.fault = fmt::format("the test process {} after its benchmarks had ended",
                                 ending.exit->describe());
    }
  }
  co_return ending;
}

Task<Ending> GotestBenchRunner::run(const Batch& batch, Attempt& attempt) {
  const Node& method = function_of(*batch.tests.front());
  Excerpt printed(k_max_file_size);
  Launch launch{.command = m_setup.command,
                .on_output = [&](std::string_view bytes) { printed.append(bytes); }};
  launch.command.arguments.push_back("-bench=" + run_pattern({&method}));
  attempt.started(method);
  Ending ending{.orderly = true};
  ending.exit = co_await attempt.execute(launch);
  // The go command may speak before and after the report.
  const std::string text = "\n" + printed.text();
  const std::size_t start = std::min(text.find("\n{"), text.size());
  const std::string json = text.substr(start, text.rfind('}') + 1 - start);
  const Baseline report = Baseline::parse(json).value_or(Baseline());
  // A gate in .gotest.yml is for assay to apply, to all of the samples.
  const bool is_gated = Json::parse(json).value_or(Json())["gate"]["breached"].is_true();
  TestResult result{.verdict = Verdict::passed};
  if (!ending.exit || (!ending.exit->ok() && !is_gated) || report.entries.empty()) {
    const bool fails = ending.exit && ending.exit->code == 1;
    attempt.output(&method, text);
    result = {
        .verdict = fails ? Verdict::failed : Verdict::errored,
        .reason = fails ? Reason::none : Reason::not_run,
        .message =
            Captured{ending.exit}.failure("gotest") +
            " and gave no measurement: it gives none for a method that fails, skips or calls Run"};
  }
  for (const Baseline::Entry& entry :
       is_bad(result.verdict) ? Baseline().entries : report.entries) {
    if (entry.name == go_name(method)) {
      result = m_setup.passed(method, entry.samples.front());
    } else {
      const Node& part = attempt.learn(method, {.key = entry.name, .kind = Kind::bench});
      attempt.started(part);
      attempt.ended(part, m_setup.passed(part, entry.samples.front()));
    }
  }
  attempt.ended(method, std::move(result));
  co_return ending;
}

}  // namespace assay::go
