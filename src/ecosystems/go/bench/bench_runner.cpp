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
class FunctionRun final : public Decoder {
 public:
  FunctionRun(const BenchSetup& setup, const Batch& batch, EventSink& events)
      : m_setup(setup),
        m_function(function_of(*batch.tests.front())),
        m_events(events),
        m_skips_any(!batch.fatal.empty()),
        m_namesakes_to_come(earlier_namesakes(m_function)) {
    for (const Node* benchmark : batch.tests) {
      m_wanted.push_back(benchmark_name(*benchmark) + "/");
    }
    open(events.ref_of(m_function), benchmark_name(m_function));
  }

  void feed(std::string_view bytes) override { m_output.feed(bytes); }

  Conclusion finish(const Exit& exit) override {
    m_output.finish();
    const auto conclusion = m_output.conclusion();
    if (!conclusion) {
      return Vanished{};
    }
    close_down_to(0);
    return Finished{.reports_failure = conclusion == Verdict::failed,
                    .exit_fault = fmt::format("the test process {} after its benchmarks had ended",
                                              exit.describe())};
  }

 private:
  struct Open {
    TestRef ref;
    std::string name;
    std::optional<TestResult> result;
    bool has_run = false;
    bool has_children = false;
  };

  void take(const BenchEvent& event) {
    if (event.type == BenchEvent::Type::started && event.text == m_open.front().name) {
      m_is_following = m_namesakes_to_come-- == 0;
      m_open.front().has_run = m_open.front().has_run || m_is_following;
    } else if (!m_is_following) {
      if (event.type == BenchEvent::Type::ended) {
        m_events.emit(event::Ended{TestRef::none, {.verdict = event.verdict}});
      }
    } else if (event.type == BenchEvent::Type::output) {
      m_events.emit(event::Output{m_open.back().ref, event.text});
    } else if (event.type == BenchEvent::Type::started) {
      start(event.text);
    } else {
      end(event);
    }
  }

  void open(TestRef ref, std::string name) {
    m_open.push_back({ref, std::move(name)});
    m_events.emit(event::Started{ref});
  }

  void start(std::string_view name) {
    const auto inner_first = std::views::reverse(m_open);
    const auto parent = std::ranges::find_if(
        inner_first, [&](const Open& each) { return name.starts_with(each.name + "/"); });
    if (parent != inner_first.end()) {
      close_down_to(inner_first.end() - parent);
      m_open.back().has_children = true;
      const std::string key(name.substr(m_open.back().name.size() + 1));
      open(m_events.child(m_open.back().ref, {.key = key, .kind = Kind::bench}), std::string(name));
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
      result = event.sample.iterations == 0
                   ? TestResult{.verdict = Verdict::skipped}
                   : m_setup.passed(m_function, m_open.back().name, event.sample);
    }
    close_down_to(std::max<std::size_t>(m_open.size() - 1, 1));
  }

  void close_down_to(std::size_t depth) {
    for (; m_open.size() > depth; m_open.pop_back()) {
      const Open& last = m_open.back();
      const bool is_on_the_way = std::ranges::none_of(m_wanted, [&](const std::string& wanted) {
        return (last.name + "/").starts_with(wanted);
      });
      const bool is_parent = last.has_run && (last.has_children || is_on_the_way || m_skips_any);
      m_events.emit(event::Ended{
          last.ref, last.result.value_or(
                        is_parent ? TestResult{.verdict = Verdict::passed}
                                  : TestResult::errored(Reason::not_run,
                                                        "Go reported no measurement of it"))});
    }
  }

  const BenchSetup& m_setup;
  const Node& m_function;
  EventSink& m_events;
  Strings m_wanted;
  bool m_skips_any;
  int m_namesakes_to_come;
  bool m_is_following = true;
  std::vector<Open> m_open;
  BenchDecoder m_output{std::bind_front(&FunctionRun::take, this)};
};

/// gotest reports on a method once it has ended.
class GotestMethodRun final : public Decoder {
 public:
  GotestMethodRun(const BenchSetup& setup, const Node& method, EventSink& events)
      : m_setup(setup), m_method(method), m_events(events), m_ref(events.ref_of(method)) {
    events.emit(event::Started{m_ref});
  }

  void feed(std::string_view bytes) override { m_printed.append(bytes); }

  Conclusion finish(const Exit& exit) override {
    // The go command may speak before and after the report.
    const std::string text = "\n" + m_printed.text();
    const std::size_t start = std::min(text.find("\n{"), text.size());
    const std::string json = text.substr(start, text.rfind('}') + 1 - start);
    const Baseline report = Baseline::parse(json).value_or(Baseline());
    // A gate in .gotest.yml is for assay to apply, to all of the samples.
    const bool is_gated = Json::parse(json).value_or(Json())["gate"]["breached"].is_true();
    if ((exit.ok() || is_gated) && !report.entries.empty()) {
      take_measurements(report);
      return Finished{};
    }
    const bool fails = exit.code == 1;
    m_events.emit(event::Output{m_ref, text});
    m_events.emit(event::Ended{
        m_ref,
        {.verdict = fails ? Verdict::failed : Verdict::errored,
         .reason = fails ? Reason::none : Reason::not_run,
         .message = fmt::format("gotest {} and gave no measurement: it gives none for a method "
                                "that fails, skips or calls Run",
                                exit.describe())}});
    return Finished{};
  }

 private:
  void take_measurements(const Baseline& report) {
    const std::string name = benchmark_name(m_method);
    TestResult own{.verdict = Verdict::passed};
    for (const Baseline::Entry& entry : report.entries) {
      if (entry.name == go_name(m_method)) {
        own = m_setup.passed(m_method, name, entry.samples.front());
        continue;
      }
      const TestRef part = m_events.child(m_ref, {.key = entry.name, .kind = Kind::bench});
      m_events.emit(event::Started{part});
      m_events.emit(event::Ended{
          part, m_setup.passed(m_method, name + "/" + entry.name, entry.samples.front())});
    }
    m_events.emit(event::Ended{m_ref, std::move(own)});
  }

  const BenchSetup& m_setup;
  const Node& m_method;
  EventSink& m_events;
  TestRef m_ref;
  Excerpt m_printed{k_max_file_size};
};

}  // namespace

TestResult BenchSetup::passed(const Node& function, std::string name, Sample sample) const {
  Measurement measurement{.package = function.root().label,
                          .name = std::move(name),
                          .toolchain = toolchain,
                          .samples = {std::move(sample)}};
  if (!services.run_options().bench.profile.empty()) {
    Profile profile{services.profile_path(function), go, "/ui/flamegraph"};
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
  Command command = batch.command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  if (is_method) {
    command.environment["ASSAY_BENCHMARK"] = go_name(function);
  }
  return command;
}

Result<Launch> BenchRunner::launch(const Batch& batch, EventSink& events) {
  return ProcessLaunch{command_for(batch), std::make_shared<FunctionRun>(m_setup, batch, events)};
}

Result<Launch> GotestBenchRunner::launch(const Batch& batch, EventSink& events) {
  const Node& method = function_of(*batch.tests.front());
  ProcessLaunch launch{batch.command, std::make_shared<GotestMethodRun>(m_setup, method, events)};
  launch.command.arguments.push_back("-bench=" + run_pattern({&method}));
  return launch;
}

}  // namespace assay::go
