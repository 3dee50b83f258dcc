#include "ecosystems/cmake/ctest/runner.hpp"

#include "ecosystems/cmake/ctest/output_match.hpp"

namespace assay::cmake {
namespace {

struct Matches {
  OutputMatch pass;
  OutputMatch fail;
  OutputMatch skip;
  OutputMatch timeout;
};

Result<Matches> compile_matches(const Properties& properties) {
  Matches matches;
  for (const auto& [patterns, match] : {std::pair{&properties.pass_patterns, &matches.pass},
                                        {&properties.fail_patterns, &matches.fail},
                                        {&properties.skip_patterns, &matches.skip},
                                        {&properties.timeout_patterns, &matches.timeout}}) {
    auto compiled = OutputMatch::compile(*patterns);
    if (!compiled) {
      return fail(compiled.error());
    }
    *match = std::move(*compiled);
  }
  return matches;
}

/// Why the test did not succeed, before WILL_FAIL; empty if it did.
std::string shortfall(const Properties& properties, const Exit& exit, Matches& matches) {
  if (const auto pattern = matches.fail.finish()) {
    return fmt::format("its output matches FAIL_REGULAR_EXPRESSION '{}'", *pattern);
  }
  if (properties.pass_patterns.empty()) {
    return exit.ok() ? "" : "it " + exit.describe();
  }
  return matches.pass.finish()
             ? ""
             : fmt::format("its output does not match PASS_REGULAR_EXPRESSION '{}'",
                           join(properties.pass_patterns, ";"));
}

TestResult judge(const Properties& properties, const Exit& exit, Matches& matches) {
  if (exit.code == properties.skip_code) {
    return {.verdict = Verdict::skipped,
            .message = fmt::format("it {}, its SKIP_RETURN_CODE", exit.describe())};
  }
  if (const auto pattern = matches.skip.finish()) {
    return {.verdict = Verdict::skipped,
            .message = fmt::format("its output matches SKIP_REGULAR_EXPRESSION '{}'", *pattern)};
  }
  const std::string problem = shortfall(properties, exit, matches);
  if (problem.empty() != properties.will_fail) {
    return {.verdict = Verdict::passed};
  }
  return {.verdict = Verdict::failed,
          .message = properties.will_fail ? "it succeeded, but WILL_FAIL is set" : problem};
}

class Judge final : public Decoder {
 public:
  Judge(const Properties& properties, Matches matches, std::string unfinished, TestRef test,
        EventSink& events)
      : m_properties(properties),
        m_matches(std::move(matches)),
        m_unfinished(std::move(unfinished)),
        m_test(test),
        m_events(events) {}

  void feed(std::string_view bytes) override {
    m_events.emit(event::Output{m_test, bytes});
    for (OutputMatch* match :
         {&m_matches.pass, &m_matches.fail, &m_matches.skip, &m_matches.timeout}) {
      match->feed(bytes);
    }
    if (!m_has_new_limit && m_matches.timeout.has_matched_a_line()) {
      m_has_new_limit = true;
      m_events.emit(event::ProcessLimit{m_properties.timeout_after_match});
    }
  }

  Conclusion finish(const Exit& exit) override {
    // No property turns death by a signal into a pass.
    if (exit.signal != 0 || (exit.ok() && is_file(m_unfinished))) {
      return Vanished{};
    }
    m_events.emit(event::Ended{m_test, judge(m_properties, exit, m_matches)});
    return Finished{};
  }

 private:
  const Properties& m_properties;
  Matches m_matches;
  std::string m_unfinished;
  TestRef m_test;
  EventSink& m_events;
  bool m_has_new_limit = false;
};

}  // namespace

Result<Launch> CTestRunner::launch(const Batch& batch, EventSink& events) {
  Result<Matches> matches = compile_matches(m_properties);
  if (!matches) {
    return fail(matches.error());
  }
  const Node& test = *batch.tests.front();
  ProcessLaunch launch{.command = batch.command,
                       .starts_services = m_is_awaited || !m_properties.fixtures_set_up.empty()};
  // CTest matches all that comes through the test's output, whichever process prints it.
  launch.command.awaits_output = !m_properties.pass_patterns.empty() ||
                                 !m_properties.fail_patterns.empty() ||
                                 !m_properties.skip_patterns.empty();
  // By Bazel's convention, a framework makes this file as it starts and removes it if it ends in
  // order.
  const std::string unfinished = m_services.scratch_path("unfinished");
  if (test.parent != &test.root()) {
    launch.command.environment["TEST_PREMATURE_EXIT_FILE"] = unfinished;
  }
  const TestRef ref = events.ref_of(top_level_test(test));
  launch.decoder =
      std::make_shared<Judge>(m_properties, std::move(*matches), unfinished, ref, events);
  events.emit(event::Started{ref});
  return launch;
}

void CTestRunner::explain(const Node& /*node*/, TestResult& result) const {
  if (is_bad(result.verdict)) {
    result.location = m_paths.first_in(result.output);
  }
}

}  // namespace assay::cmake
