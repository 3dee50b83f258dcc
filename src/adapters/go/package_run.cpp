#include "adapters/go/package_run.hpp"

#include <algorithm>
#include <unordered_set>

#include "adapters/go/enlisting.hpp"
#include "adapters/go/names.hpp"
#include "adapters/go/runner.hpp"
#include "adapters/go/suite_run.hpp"
#include "base/paths.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

constexpr Duration k_plain_run_limit = std::chrono::minutes(10);

Listing listing_of(const Node& node) {
  return {{.key = node.key, .occurrence = node.occurrence, .kind = node.kind}};
}

Listing listing_of(const Node& node, const Suite& suite) {
  std::unordered_set<std::string_view> built;
  for (const Method& method : suite.cases) {
    built.insert(method->name);
  }
  Listing listing = listing_of(node);
  std::vector<Listing>& methods = listing.children.emplace();
  for (const Node* method : node.children) {
    if (built.contains(method->label)) {
      methods.push_back(listing_of(*method));
    }
  }
  return listing;
}

template <class Predicate>
void confirm_declared(Job& job, const Strings& ignored_files, const PackageSuites& suites,
                      Predicate is_listed) {
  std::vector<Listing> tests;
  for (const Node* test : job.root().children) {
    if (test->kind == Kind::group) {
      if (const RoutedSuite* suite = suites.find(*test)) {
        tests.push_back(listing_of(*test, *suite->suite));
      }
    } else if (test->declaration != nullptr && is_listed(*test) &&
               std::ranges::count(ignored_files, name_of(test->location.file)) == 0) {
      tests.push_back(listing_of(*test));
    }
  }
  job.discovered(tests);
}

Nodes functions_of(const Node& package, const PackageSuites& suites) {
  Nodes functions;
  for (const Node* node : package.children) {
    const RoutedSuite* suite =
        node->confirmed && node->kind == Kind::group ? suites.find(*node) : nullptr;
    if (node->confirmed && (suite == nullptr || suite->route == Route::native)) {
      functions.push_back(node);
      std::ranges::copy_if(node->children, std::back_inserter(functions), [&](const Node* method) {
        return suite != nullptr && method->kind == Kind::fuzz && suite->runs_natively(*method);
      });
    }
  }
  return functions;
}

std::string why_absent(const Node& test) {
  if (test.description.empty()) {
    return fmt::format("{} is not built on this platform", name_of(test.location.file));
  }
  return fmt::format(
      "{} is left out of the build by //{}. To give tags, set go.tags in assay.toml or "
      "GOFLAGS=-tags=...",
      name_of(test.location.file), test.description);
}

/// Runs the binary with no test to follow. If it fails, so does the package, and there is no
/// output.
Task<std::optional<std::string>> run_plainly(Host& host, Job& job, const Command& command) {
  const Lease slot = co_await host.build_slot();
  const Captured run = co_await host.capture(command, k_plain_run_limit);
  if (run.ok()) {
    co_return run.output;
  }
  TestResult result = TestResult::errored(Reason::crash, run.failure("the test binary"));
  result.output = excerpt_of(run.output + run.errors, Excerpt::k_default_limit);
  job.fail(job.root(), result);
  co_return std::nullopt;
}

Task<> list_tests(Host& host, Job& job, Command command, const TestBinary& binary) {
  command.arguments.insert(command.arguments.begin() + 1, "-test.list=.");
  const auto listing = co_await run_plainly(host, job, command);
  if (!listing) {
    co_return;
  }
  // TestMain may print anything, so only the names of declared tests count.
  const auto lines = split_lines(*listing);
  const std::unordered_set<std::string_view> names(lines.begin(), lines.end());
  confirm_declared(job, binary.build.facts.ignored_files, *binary.suites,
                   [&](const Node& test) { return names.contains(test.key); });
}

}  // namespace

std::string KeptBuild::encode() const {
  Packer out;
  out.text(binary).number(size).texts(flags).text(facts.goroot).texts(facts.ignored_files);
  return out.number(facts.is_reusable ? 1 : 0).number(facts.shape).number(harness).bytes();
}

KeptBuild KeptBuild::decode(std::string_view notes) {
  Unpacker in(notes);
  const KeptBuild build{in.text(),
                        in.number(),
                        in.texts(),
                        {in.text(), in.texts(), in.number<bool>(), in.number()},
                        in.number()};
  return in.ok() ? build : KeptBuild();
}

Nodes select_built_tests(Job& job, const Strings& ignored_files, const PackageSuites& suites) {
  confirm_declared(job, ignored_files, suites, [](const Node&) { return true; });
  return job.only_discovers() ? Nodes() : job.selected(why_absent);
}

Task<> run_package(Host& host, Job& job, const ModuleSetup& setup, TestBinary binary) {
  const PackageFacts& facts = binary.build.facts;
  const std::string folder = join_path(host.root(), job.project().name.folder);
  // What is enlisted runs after the build's work folder has gone.
  if (is_staged(host.purpose())) {
    const std::string lasting = host.scratch_path(name_of(binary.path));
    if (const Result<> linked = link_file(std::exchange(binary.path, lasting), lasting); !linked) {
      job.fail(job.root(), TestResult::errored(Reason::build, linked.error().message));
      co_return;
    }
  }
  Command command{binary.build.flags, folder, host.environment()};
  command.arguments.insert(command.arguments.begin(), binary.path);
  // As under `go test`, a test that runs `go` gets the toolchain that built it.
  std::string& path = command.environment["PATH"];
  path = join_path(facts.goroot, "bin") + (path.empty() ? "" : ":") + path;
  add_snapshot_rules(host.run_options(), command.environment);
  if (job.only_discovers()) {
    co_await list_tests(host, job, std::move(command), binary);
    co_return;
  }
  Plan plan{.group = &job.root()};
  Nodes in_suites;
  for (const Node* test : select_built_tests(job, facts.ignored_files, *binary.suites)) {
    (function_of(*test).parent == &job.root() ? plan.tests : in_suites).push_back(test);
  }
  // Some frameworks do all their work in TestMain.
  if (job.root().children.empty()) {
    co_await run_plainly(host, job, command);
    co_return;
  }
  Tracer tracer(host, job, setup);
  const BuiltPackage package{host,
                             job,
                             setup,
                             *binary.suites,
                             std::move(command),
                             Explainer(host.root(), folder, facts.goroot),
                             functions_of(job.root(), *binary.suites),
                             tracer};
  if (is_staged(host.purpose())) {
    co_await enlist_package(package, std::move(plan.tests), std::move(in_suites), facts.goroot);
    co_return;
  }
  // Ordinary tests have never had to share their package with another process.
  if (!plan.tests.empty()) {
    BinaryRunner runner(job.root(), package.functions, package.command, package.explainer, tracer,
                        setup.delve());
    co_await job.run(runner, plan);
  }
  co_await run_suites(package, std::move(in_suites));
  co_await tracer.finish(package.command);
}

}  // namespace assay::go
