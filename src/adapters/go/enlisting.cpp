#include "adapters/go/enlisting.hpp"

#include "adapters/go/bench_runner.hpp"
#include "adapters/go/gotest_finder.hpp"
#include "adapters/go/searcher.hpp"
#include "adapters/go/suite_routing.hpp"
#include "base/paths.hpp"

namespace assay::go {
namespace {

std::string version_of_go(const std::string& goroot) {
  const std::string text = read_file(join_path(goroot, "VERSION")).value_or("");
  return text.substr(0, text.find('\n'));
}

void enlist_with(const BuiltPackage& package, GoSearcher::Program program, Command command,
                 const Nodes& nodes, const std::string& goroot) {
  if (package.host.purpose() == Purpose::fuzz) {
    const auto searcher =
        std::make_shared<GoSearcher>(package.host, program, std::move(command), package.explainer);
    for (const Node* target : nodes) {
      package.job.enlist(searcher, *target);
    }
    return;
  }
  BenchSetup setup{package.host, std::move(command), package.explainer, package.setup.command({}),
                   version_of_go(goroot)};
  if (program == GoSearcher::Program::gotest) {
    package.job.enlist(std::make_shared<GotestBenchRunner>(std::move(setup)), nodes);
  } else {
    package.job.enlist(std::make_shared<BenchRunner>(std::move(setup)), nodes);
  }
}

Task<> enlist_delegated(const BuiltPackage& package, const Nodes& methods,
                        const std::string& goroot) {
  Host& host = package.host;
  for (const Node* method : host.run_options().bench.profile.empty() ? Nodes() : methods) {
    package.job.report(*method, {.verdict = Verdict::skipped,
                                 .message = "only gotest can run it, so assay cannot profile it"});
  }
  if (methods.empty() || !host.run_options().bench.profile.empty()) {
    co_return;
  }
  std::optional<Strings> program = co_await gotest_for(host, package.job, package.setup, methods);
  if (!program) {
    co_return;
  }
  const bool fuzzes = host.purpose() == Purpose::fuzz;
  program->emplace_back(fuzzes ? "fuzz" : "bench");
  Command command = package.setup.gotest_command(std::move(*program), package.command.folder);
  append(command.arguments, fuzzes ? Strings() : Strings{"--json", "-count=1"});
  append(command.arguments, package.setup.flags());
  enlist_with(package, GoSearcher::Program::gotest, std::move(command), methods, goroot);
}

}  // namespace

Task<> enlist_package(const BuiltPackage& package, Nodes functions, Nodes in_suites,
                      std::string goroot) {
  enlist_with(package, GoSearcher::Program::test_binary, package.command, functions, goroot);
  const SuiteRouting routing = route_suite_tests(package, in_suites);
  for (const auto& [suite, methods] : routing.native) {
    enlist_with(package, GoSearcher::Program::test_binary, suite_command(package, *suite), methods,
                goroot);
  }
  co_await enlist_delegated(package, routing.delegated, goroot);
}

}  // namespace assay::go
