#include "ecosystems/cmake/ctest/runner.hpp"

#include "ecosystems/cmake/ctest/output_match.hpp"
#include "ecosystems/cmake/frameworks/gtest/runner.hpp"

namespace assay::cmake {
namespace {

struct Matches {
  OutputMatch pass;
  OutputMatch fail;
  OutputMatch skip;
};

Result<Matches> compile_matches(const Properties& properties) {
  Matches matches;
  for (const auto& [patterns, match] : {std::pair{&properties.pass_patterns, &matches.pass},
                                        {&properties.fail_patterns, &matches.fail},
                                        {&properties.skip_patterns, &matches.skip}}) {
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

}  // namespace

Task<Ending> CTestRunner::run(const Batch& batch, Attempt& attempt) {
  const Node& test = *batch.tests.front();
  const Properties& properties = m_entry.properties;
  auto command = command_for(m_entry.command, properties, m_services.environment());
  auto matches = compile_matches(properties);
  Ending ending;
  if (!command || !matches) {
    ending.exit = fail(command ? matches.error() : command.error());
    co_return ending;
  }
  // GoogleTest makes this file as it starts, and removes it if it ends in order.
  const std::string unfinished = m_services.scratch_path("unfinished");
  if (m_entry.is_from_gtest_module) {
    command->environment["TEST_PREMATURE_EXIT_FILE"] = unfinished;
    command->arguments.push_back("--gtest_filter=" + gtest_filter({test.handle}, {}));
  }
  const auto on_output = [&](std::string_view bytes) {
    attempt.output(&test, bytes);
    for (OutputMatch* match : {&matches->pass, &matches->fail, &matches->skip}) {
      match->feed(bytes);
    }
  };
  Launch launch{.command = std::move(*command),
                .on_output = on_output,
                .starts_services = !properties.fixtures_set_up.empty()};
  if (m_debugger) {
    m_debugger->hold(launch, attempt);
  }
  attempt.started(test);
  ending.exit = co_await attempt.execute(launch);
  // No property turns death by a signal into a pass.
  ending.orderly =
      ending.exit && ending.exit->signal == 0 && !(ending.exit->ok() && is_file(unfinished));
  if (ending.orderly) {
    attempt.ended(test, judge(properties, *ending.exit, *matches));
  }
  co_return ending;
}

void CTestRunner::explain(const Node& /*node*/, TestResult& result) const {
  if (is_bad(result.verdict)) {
    result.location = m_places.first_in(result.output);
  }
}

}  // namespace assay::cmake
