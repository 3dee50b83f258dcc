#include "ecosystems/go/fuzz/fuzzer.hpp"

#include "ecosystems/go/fuzz/fuzz_log.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {

Command GoFuzzer::command_for(const Node& target, const FuzzSlice& turn) const {
  const std::string time = fmt::format("{:.0f}ms", std::max(1.0, in_milliseconds(turn.time)));
  Command command = m_command;
  command.takes_interrupt = true;
  Strings& arguments = command.arguments;
  if (m_program == Program::gotest) {
    append(arguments, {"--target=" + go_name(target), "--for=" + time, "--timeout=0"});
    command.environment["GOMAXPROCS"] = std::to_string(turn.workers);
    return command;
  }
  // Without the -run, another target's failing seed would stop this one.
  arguments.insert(arguments.begin() + 1,
                   {"-test.v=test2json", "-test.paniconexit0", "-test.fullpath", "-test.run=^$",
                    "-test.fuzz=" + run_pattern({&target}), "-test.fuzztime=" + time,
                    fmt::format("-test.parallel={}", turn.workers)});
  return command;
}

TestResult GoFuzzer::result_of(const Node& target, const FuzzLog& log,
                               const Result<Exit>& exit) const {
  const bool is_ok = exit && exit->ok();
  const bool is_gotest = m_program == Program::gotest;
  const auto said = is_gotest && is_ok && !log.verdict() ? Verdict::passed : log.verdict();
  TestResult result{.verdict = said.value_or(Verdict::errored), .output = log.output()};
  // Go can take the end of its own time for a failure.
  if (said == Verdict::failed && trim(result.output) == "context deadline exceeded") {
    return {.verdict = Verdict::passed};
  }
  if (!said || (!is_ok && said != Verdict::failed)) {
    result.verdict = Verdict::errored;
    result.message = Captured{exit}.failure(is_gotest ? "gotest" : "the test process");
  }
  if (result.verdict == Verdict::passed) {
    return result;
  }
  const bool has_panicked = contains(result.output, "\n\ngoroutine ");
  result.reason = has_panicked || result.verdict == Verdict::errored ? Reason::crash : Reason::none;
  m_failure_parser.explain(target, result);
  result.reason = result.verdict == Verdict::errored ? Reason::crash : Reason::none;
  if (result.message.empty()) {
    result.message = excerpt_of(trim(result.output), k_max_message);
  }
  if (!log.failed_seed().empty()) {
    result.message +=
        fmt::format("\nnothing was searched, as its seed {} fails already", log.failed_seed());
  }
  return result;
}

Task<TestResult> GoFuzzer::search(const Node& target, const FuzzSlice& turn) {
  FuzzLog log(go_name(target), turn.on_progress);
  const Command command = command_for(target, turn);
  OutputSinks sinks{.output = [&](std::string_view bytes) { log.feed(bytes); }};
  const Result<Exit> exit = co_await m_services.run_tool(command, std::move(sinks));
  log.finish();
  co_return result_of(target, log, exit);
}

}  // namespace assay::go
