#include "ecosystems/go/run/runner.hpp"

#include "ecosystems/go/run/decoder.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/run/relay.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

std::string fault_of(const Exit& exit, Verdict conclusion, const Relay& relay) {
  if (!relay.failed_repeat().empty()) {
    return relay.failed_repeat() + " failed when the test binary ran it a second time";
  }
  if (!exit.ok() && (exit.code != 1 || !relay.saw_failure())) {
    return fmt::format("the test process {} after its tests had ended", exit.describe());
  }
  return conclusion == Verdict::failed && !relay.saw_failure()
             ? "the test process reported a failure outside any test"
             : "";
}

}  // namespace

std::size_t BinaryRunner::capacity(const Nodes& tests, bool everything) const {
  // Caches and `sync.Once` would hide from one test's coverage what another has run for it.
  if (const Node& first = function_of(*tests.front());
      m_tracer.records_coverage() && first.parent == &m_package) {
    const auto others =
        std::ranges::find_if(tests, [&](const Node* test) { return !test->is_within(first); });
    return filter_capacity({tests.begin(), others});
  }
  return everything ? tests.size() : filter_capacity(tests);
}

Command BinaryRunner::command_for(const Batch& batch) const {
  // The engine times each test. Without a timer of its own, though, the runtime would take a
  // blocked test for a deadlock, which `go test` does not.
  Strings flags{"-test.v=test2json", "-test.paniconexit0", "-test.fullpath", "-test.timeout=168h"};
  if (!batch.everything) {
    flags.push_back("-test.run=" + run_pattern(batch.tests));
  } else if (const Node* group = batch.tests.front()->parent; group != &m_package) {
    // To Go, a suite's fuzz targets are functions beside it.
    Nodes functions{group};
    std::ranges::copy_if(batch.tests, std::back_inserter(functions),
                         [](const Node* test) { return test->kind == Kind::fuzz; });
    flags.push_back("-test.run=" + run_pattern(functions));
  }
  if (const std::string skipped = skip_pattern(batch); !skipped.empty()) {
    flags.push_back("-test.skip=" + skipped);
  }
  if (batch.stop_at_failure) {
    flags.emplace_back("-test.failfast");
  }
  Command command = m_command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  return command;
}

Task<Ending> BinaryRunner::run(const Batch& batch, Attempt& attempt) {
  Relay relay(m_package, m_functions, batch, attempt);
  Decoder decoder([&](const Event& event) { relay.take(event); });
  Command command = command_for(batch);
  const Tracer::Outputs outputs = m_tracer.prepare(command);
  const Launch launch{.command = std::move(command),
                      .on_output = [&](std::string_view bytes) { decoder.feed(bytes); },
                      .can_dump_stacks = true};
  Ending ending;
  Task<Result<Exit>> execution =
      m_delve ? execute_under_delve(attempt, launch, *m_delve) : attempt.execute(launch);
  ending.exit = co_await execution;
  decoder.finish();
  if (m_delve && relay.saw_repeat()) {
    // The user has restarted the program, and its output is no longer that of one run.
    ending.abandoned = true;
  } else if (const auto conclusion = decoder.conclusion(); conclusion && ending.exit) {
    ending.orderly = true;
    relay.conclude_suites(m_failure_parser);
    ending.fault = fault_of(*ending.exit, *conclusion, relay);
    co_await m_tracer.take(outputs, batch);
  } else {
    ending.culprit = decoder.spoke_too_late() ? &m_package : relay.node(decoder.panicked());
    ending.abandoned = m_delve && ending.culprit == nullptr;
  }
  co_return ending;
}

}  // namespace assay::go
