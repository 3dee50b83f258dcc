#include "ecosystems/go/bench/enlisting.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/go/bench/bench_runner.hpp"
#include "ecosystems/go/fuzz/fuzzer.hpp"
#include "ecosystems/go/gotest/gotest_finder.hpp"
#include "ecosystems/go/suites/suite_routing.hpp"

namespace assay::go {
namespace {

std::string version_of_go(const std::string& goroot) {
  const std::string text = read_file(join_path(goroot, "VERSION")).value_or("");
  return text.substr(0, text.find('\n'));
}

void enlist_with(const BuiltPackage& package, GoFuzzer::Program program, Command command,
                 const Nodes& nodes, const std::string& goroot) {
  if (package.services.purpose() == Purpose::fuzz) {
    const auto fuzzer = std::make_shared<GoFuzzer>(package.services, program, std::move(command),
                                                   package.failure_parser);
    for (const Node* target : nodes) {
      package.context.enlist(fuzzer, *target);
    }
    return;
  }
  BenchSetup setup{package.services, std::move(command), package.failure_parser,
                   package.setup.command({}), version_of_go(goroot)};
  if (program == GoFuzzer::Program::gotest) {
    package.context.enlist(std::make_shared<GotestBenchRunner>(std::move(setup)), nodes);
  } else {
    package.context.enlist(std::make_shared<BenchRunner>(std::move(setup)), nodes);
  }
}

Task<> enlist_delegated(const BuiltPackage& package, const Nodes& methods,
                        const std::string& goroot) {
  RunServices& services = package.services;
  for (const Node* method : services.run_options().bench.profile.empty() ? Nodes() : methods) {
    package.context.report(*method,
                           {.verdict = Verdict::skipped,
                            .message = "only gotest can run it, so assay cannot profile it"});
  }
  if (methods.empty() || !services.run_options().bench.profile.empty()) {
    co_return;
  }
  std::optional<Strings> program =
      co_await gotest_for(services, package.context, package.setup, methods);
  if (!program) {
    co_return;
  }
  const bool fuzzes = services.purpose() == Purpose::fuzz;
  program->emplace_back(fuzzes ? "fuzz" : "bench");
  Command command = package.setup.gotest_command(std::move(*program), package.command.folder);
  append(command.arguments, fuzzes ? Strings() : Strings{"--json", "-count=1"});
  append(command.arguments, package.setup.flags());
  enlist_with(package, GoFuzzer::Program::gotest, std::move(command), methods, goroot);
}

}  // namespace

Task<> enlist_package(const BuiltPackage& package, Nodes functions, Nodes in_suites,
                      std::string goroot) {
  enlist_with(package, GoFuzzer::Program::test_binary, package.command, functions, goroot);
  const SuiteRouting routing = route_suite_tests(package, in_suites);
  for (const auto& [suite, methods] : routing.native) {
    enlist_with(package, GoFuzzer::Program::test_binary, suite_command(package, *suite), methods,
                goroot);
  }
  co_await enlist_delegated(package, routing.delegated, goroot);
}

}  // namespace assay::go
