#include "adapters/go/suite_run.hpp"

#include <algorithm>

#include "adapters/go/gotest_finder.hpp"
#include "adapters/go/gotest_runner.hpp"
#include "adapters/go/names.hpp"
#include "adapters/go/runner.hpp"
#include "adapters/go/suite_routing.hpp"
#include "base/loop.hpp"

namespace assay::go {
namespace {

/// As under gotest, each suite has a process of its own.
Task<> run_natively(const BuiltPackage& package, Plan plan) {
  BinaryRunner runner(package.job.root(), package.functions, suite_command(package, *plan.group),
                      package.explainer, package.tracer, package.setup.delve());
  co_await package.job.run(runner, plan);
}

Task<> delegate(const BuiltPackage& package, Nodes tests) {
  Job& job = package.job;
  const std::optional<Strings> program =
      co_await gotest_for(package.host, job, package.setup, tests);
  if (!program) {
    co_return;
  }
  if (package.host.run_options().records_coverage) {
    job.warn(
        fmt::format("the suites of {} that gotest runs add no coverage: `assay doctor` says why "
                    "each takes that route",
                    job.project().label));
  }
  Command command = package.setup.gotest_command(*program, package.command.folder);
  append(command.arguments, {"-json", "-count=1"});
  append(command.arguments, package.setup.flags());
  GotestRunner runner(job.root(), suites_of(job.root()), std::move(command), package.explainer);
  std::ranges::stable_sort(tests, {}, [](const Node* test) { return function_of(*test).kind; });
  // Each gotest starts the shared fixtures anew, and two of one could meet on a port.
  const Plan plan{.group = &job.root(), .tests = std::move(tests), .exclusive = true};
  co_await job.run(runner, plan);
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
