#include "ecosystems/go/bench/staged_units.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/go/bench/bench_runner.hpp"
#include "ecosystems/go/fuzz/fuzzer.hpp"

namespace assay::go {
namespace {

std::string version_of_go(const std::string& goroot) {
  const std::string text = read_file(join_path(goroot, "VERSION")).value_or("");
  return text.substr(0, text.find('\n'));
}

}  // namespace

std::vector<TestUnit> staged_units(const TestBinary& binary, RunServices& services,
                                   const FailureParser& failure_parser, const Routing& routing,
                                   Strings gotest) {
  using Route = GoFuzzer::Program;
  const bool fuzzes = services.purpose() == Purpose::fuzz;
  const BenchSetup setup{services, failure_parser, binary.setup->command({}),
                         version_of_go(binary.goroot)};
  std::vector<TestUnit> units;
  const auto add = [&](Route route, const Command& command, const Nodes& tests) {
    TestUnit& unit = units.emplace_back(TestUnit{.tests = tests, .command = command});
    if (fuzzes) {
      unit.fuzzer = std::make_shared<GoFuzzer>(services, route, command, failure_parser);
    } else if (route == Route::gotest) {
      unit.runner = std::make_shared<GotestBenchRunner>(setup);
    } else {
      unit.runner = std::make_shared<BenchRunner>(setup);
    }
  };
  add(Route::test_binary, binary.command, routing.functions);
  for (const auto& [suite, methods] : routing.native) {
    add(Route::test_binary, suite_command(binary, *suite, services.run_options()), methods);
  }
  if (!gotest.empty()) {
    gotest.emplace_back(fuzzes ? "fuzz" : "bench");
    Command command = binary.setup->gotest_command(std::move(gotest), binary.command.folder);
    if (!fuzzes) {
      append(command.arguments, {"--json", "-count=1"});
    }
    append(command.arguments, binary.setup->flags());
    add(Route::gotest, command, routing.delegated);
  }
  return units;
}

}  // namespace assay::go
