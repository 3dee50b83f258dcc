#include "ecosystems/go/suites/suite_run.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "ecosystems/go/gotest/gotest_finder.hpp"
#include "ecosystems/go/gotest/gotest_runner.hpp"
#include "ecosystems/go/run/runner.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/suite_routing.hpp"

namespace assay::go {
namespace {

/// As under gotest, each suite has a process of its own.
Task<> run_natively(const BuiltPackage& package, TestUnit plan) {
  BinaryRunner runner(package.context.root(), package.functions,
                      suite_command(package, *plan.group), package.failure_parser, package.tracer,
                      package.setup.delve());
  co_await package.context.run(runner, plan);
}

Task<> delegate(const BuiltPackage& package, Nodes tests) {
  ProjectContext& context = package.context;
  const std::optional<Strings> program =
      co_await gotest_for(package.services, context, package.setup, tests);
  if (!program) {
    co_return;
  }
  if (package.services.run_options().records_coverage) {
    context.warn(
        fmt::format("the suites of {} that gotest runs add no coverage: `assay doctor` says why "
                    "each takes that route",
                    context.project().label));
  }
  Command command = package.setup.gotest_command(*program, package.command.folder);
  append(command.arguments, {"-json", "-count=1"});
  append(command.arguments, package.setup.flags());
  GotestRunner runner(context.root(), suites_of(context.root()), std::move(command),
                      package.failure_parser);
  std::ranges::stable_sort(tests, {}, [](const Node* test) { return function_of(*test).kind; });
  // Each gotest starts the shared fixtures anew, and two of one could meet on a port.
  const TestUnit plan{.group = &context.root(), .tests = std::move(tests), .exclusive = true};
  co_await context.run(runner, plan);
}

}  // namespace

Task<> run_suites(const BuiltPackage& package, Nodes tests) {
  SuiteRouting routing = route_suite_tests(package, tests);
  for (const bool exclusive : {false, true}) {
    TaskGroup runs;
    for (const auto& [suite, own] : routing.native) {
      if (is_exclusive(*package.suites.find(*suite)->suite) == exclusive) {
        runs.start(run_natively(package, {.group = suite, .tests = own, .exclusive = exclusive}));
      }
    }
    co_await runs.join();
  }
  if (!routing.delegated.empty()) {
    co_await delegate(package, std::move(routing.delegated));
  }
}

}  // namespace assay::go
