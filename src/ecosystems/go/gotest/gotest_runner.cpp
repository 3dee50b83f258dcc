#include "ecosystems/go/gotest/gotest_runner.hpp"

#include <algorithm>

#include "ecosystems/go/gotest/gotest_decoder.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/run/relay.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

bool is_fuzz_target(const Node* test) {
  return function_of(*test).kind == Kind::fuzz;
}

}  // namespace

GotestRunner::GotestRunner(const Node& package, const Nodes& suites, Command command,
                           const FailureParser& failure_parser)
    : m_package(package), m_command(std::move(command)), m_failure_parser(failure_parser) {
  for (const Node* suite : suites) {
    m_functions.push_back(suite);
    std::ranges::copy_if(suite->children, std::back_inserter(m_functions), is_fuzz_target);
  }
}

/// A filter's second level cannot serve both methods and seeds.
std::size_t GotestRunner::capacity(const Nodes& tests, bool /*everything*/) const {
  const auto other = std::ranges::find(tests, !is_fuzz_target(tests.front()), is_fuzz_target);
  return filter_capacity({tests.begin(), other});
}

Task<Ending> GotestRunner::run(const Batch& batch, Attempt& attempt) {
  Relay relay(m_package, m_functions, batch, attempt);
  GotestDecoder events(std::bind_front(&Relay::take, &relay));
  Launch launch{.command = m_command,
                .on_output = [&](std::string_view bytes) { events.feed(bytes); }};
  launch.command.arguments.push_back("-run=" + (is_fuzz_target(batch.tests.front())
                                                    ? seeds_pattern(batch.tests)
                                                    : single_run_pattern(batch.tests)));
  // It holds back a suite's events until the suite has ended, so only its own limits can apply.
  attempt.set_waiting(true);
  Ending ending;
  ending.exit = co_await attempt.execute(launch);
  events.finish();
  if (!ending.exit) {
    co_return ending;
  }
  ending.orderly = true;
  ending.cut_short = events.saw_panic();
  relay.conclude_suites(m_failure_parser);
  if (!ending.exit->ok() && (!relay.saw_failure() || ending.exit->code != 1)) {
    ending.fault = fmt::format("gotest {}{}:\n{}", ending.exit->describe(),
                               events.saw_test() ? "" : " before any test", events.remarks());
  }
  co_return ending;
}

}  // namespace assay::go
