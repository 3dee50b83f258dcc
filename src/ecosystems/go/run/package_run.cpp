#include "ecosystems/go/run/package_run.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "ecosystems/go/bench/enlisting.hpp"
#include "ecosystems/go/run/runner.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/suite_run.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

constexpr Duration k_plain_run_limit = std::chrono::minutes(10);

ListedNode listing_of(const Node& node) {
  return {{.key = node.key, .occurrence = node.occurrence, .kind = node.kind}};
}

ListedNode listing_of(const Node& node, const Suite& suite) {
  std::unordered_set<std::string_view> built;
  for (const Method& method : suite.cases) {
    built.insert(method->name);
  }
  ListedNode listing = listing_of(node);
  std::vector<ListedNode>& methods = listing.children.emplace();
  for (const Node* method : node.children) {
    if (built.contains(method->label)) {
      methods.push_back(listing_of(*method));
    }
  }
  return listing;
}

template <class Predicate>
void confirm_declared(ProjectContext& context, const Strings& ignored_files,
                      const PackageSuites& suites, Predicate is_listed) {
  std::vector<ListedNode> tests;
  for (const Node* test : context.root().children) {
    if (test->kind == Kind::group) {
      if (const RoutedSuite* suite = suites.find(*test)) {
        tests.push_back(listing_of(*test, *suite->suite));
      }
    } else if (test->declaration != nullptr && is_listed(*test) &&
               std::ranges::count(ignored_files, name_of(test->location.file)) == 0) {
      tests.push_back(listing_of(*test));
    }
  }
  context.discovered(tests);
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
Task<std::optional<std::string>> run_plainly(RunServices& services, ProjectContext& context,
                                             const Command& command) {
  const Lease slot = co_await services.build_slot();
  const Captured run = co_await services.capture(command, k_plain_run_limit);
  if (run.ok()) {
    co_return run.output;
  }
  TestResult result = TestResult::errored(Reason::crash, run.failure("the test binary"));
  result.output = excerpt_of(run.output + run.errors, Excerpt::k_default_limit);
  context.fail(context.root(), result);
  co_return std::nullopt;
}

Task<> list_tests(RunServices& services, ProjectContext& context, Command command,
                  const TestBinary& binary) {
  command.arguments.insert(command.arguments.begin() + 1, "-test.list=.");
  const auto listing = co_await run_plainly(services, context, command);
  if (!listing) {
    co_return;
  }
  // TestMain may print anything, so only the names of declared tests count.
  const auto lines = split_lines(*listing);
  const std::unordered_set<std::string_view> names(lines.begin(), lines.end());
  confirm_declared(context, binary.build.facts.ignored_files, *binary.suites,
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

Nodes select_built_tests(ProjectContext& context, const Strings& ignored_files,
                         const PackageSuites& suites) {
  confirm_declared(context, ignored_files, suites, [](const Node&) { return true; });
  return context.only_discovers() ? Nodes() : context.selected(why_absent);
}

Task<> run_package(RunServices& services, ProjectContext& context, const ModuleSetup& setup,
                   TestBinary binary) {
  const PackageFacts& facts = binary.build.facts;
  const std::string folder = join_path(services.root(), context.project().name.folder);
  // What is enlisted runs after the build's work folder has gone.
  if (is_staged(services.purpose())) {
    const std::string lasting = services.scratch_path(name_of(binary.path));
    if (const Result<> linked = link_file(std::exchange(binary.path, lasting), lasting); !linked) {
      context.fail(context.root(), TestResult::errored(Reason::build, linked.error().message));
      co_return;
    }
  }
  Command command{binary.build.flags, folder, services.environment()};
  command.arguments.insert(command.arguments.begin(), binary.path);
  // As under `go test`, a test that runs `go` gets the toolchain that built it.
  std::string& path = command.environment["PATH"];
  path = join_path(facts.goroot, "bin") + (path.empty() ? "" : ":") + path;
  add_snapshot_rules(services.run_options(), command.environment);
  if (context.only_discovers()) {
    co_await list_tests(services, context, std::move(command), binary);
    co_return;
  }
  TestUnit plan{.group = &context.root()};
  Nodes in_suites;
  for (const Node* test : select_built_tests(context, facts.ignored_files, *binary.suites)) {
    (function_of(*test).parent == &context.root() ? plan.tests : in_suites).push_back(test);
  }
  // Some frameworks do all their work in TestMain.
  if (context.root().children.empty()) {
    co_await run_plainly(services, context, command);
    co_return;
  }
  Tracer tracer(services, context, setup);
  const BuiltPackage package{services,
                             context,
                             setup,
                             *binary.suites,
                             std::move(command),
                             FailureParser(services.root(), folder, facts.goroot),
                             functions_of(context.root(), *binary.suites),
                             tracer};
  if (is_staged(services.purpose())) {
    co_await enlist_package(package, std::move(plan.tests), std::move(in_suites), facts.goroot);
    co_return;
  }
  // Ordinary tests have never had to share their package with another process.
  if (!plan.tests.empty()) {
    BinaryRunner runner(context.root(), package.functions, package.command, package.failure_parser,
                        tracer, setup.delve());
    co_await context.run(runner, plan);
  }
  co_await run_suites(package, std::move(in_suites));
  co_await tracer.finish(package.command);
}

}  // namespace assay::go
