#include "ecosystems/go/run/package_driver.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "ecosystems/go/bench/staged_units.hpp"
#include "ecosystems/go/gotest/gotest_finder.hpp"
#include "ecosystems/go/gotest/gotest_runner.hpp"
#include "ecosystems/go/run/runner.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/routing.hpp"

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

/// Of a run of the binary with no test to follow.
Problem problem_of(const Captured& run) {
  if (run.ok()) {
    return {};
  }
  TestResult result = TestResult::errored(Reason::crash, run.failure("the test binary"));
  result.output = excerpt_of(run.output + run.errors, Excerpt::k_default_limit);
  return result;
}

class PackageDriver final : public Driver {
 public:
  PackageDriver(const TestBinary& binary, ProjectContext& context)
      : m_binary(binary),
        m_context(context),
        m_services(context.services()),
        m_failure_parser(m_services.root(), binary.command.folder, binary.goroot) {}

  /// The sources show every test, so the binary is only asked when that is all that is wanted.
  ListingStep list() override {
    if (!m_context.only_discovers() || !m_binary.exists()) {
      return Listing{.tests = declared_tests(nullptr), .problem = m_binary.problem};
    }
    Command command = m_binary.command;
    command.arguments.insert(command.arguments.begin() + 1, "-test.list=.");
    return CommandQuery{std::move(command), k_plain_run_limit, [this](const Captured& printed) {
                          if (!printed.ok()) {
                            return Listing{.problem = problem_of(printed)};
                          }
                          // TestMain may print anything, so only declared names count.
                          const auto lines = split_lines(printed.output);
                          const Names names(lines.begin(), lines.end());
                          return Listing{.tests = declared_tests(&names)};
                        }};
  }

  [[nodiscard]] std::vector<Marking> markings(const Nodes& selected) const override {
    return markings_of(m_context.root(), *m_binary.suites, selected);
  }

  Task<Plan> plan(Nodes tests, Nodes /*passed_over*/) override {
    Plan plan;
    if (!m_binary.exists()) {
      co_return plan;
    }
    // Some frameworks do all their work in TestMain.
    if (m_context.root().children.empty()) {
      const Lease slot = co_await m_services.build_slot();
      const Captured run = co_await m_services.capture(m_binary.command, k_plain_run_limit);
      plan.problem = problem_of(run);
      co_return plan;
    }
    Routing routing = route_tests(*m_binary.suites, tests, m_services.run_options(), plan);
    const Strings gotest = co_await find_gotest_for(routing.delegated, plan);
    if (is_staged(m_services.purpose())) {
      plan.units = staged_units(m_binary, m_services, m_failure_parser, routing, gotest);
      co_return plan;
    }
    add_native_units(routing, plan.units);
    if (!gotest.empty()) {
      add_gotest_unit(gotest, std::move(routing.delegated), plan.units);
    }
    co_return plan;
  }

  Task<> finish() override {
    if (m_tracer) {
      co_await m_tracer->finish(m_binary.command);
    }
  }

 private:
  using Names = std::unordered_set<std::string_view>;

  /// Those whose files are part of the build. With `printed`, only those among them.
  [[nodiscard]] std::vector<ListedNode> declared_tests(const Names* printed) const {
    std::vector<ListedNode> tests;
    for (const Node* test : m_context.root().children) {
      if (test->kind == Kind::group) {
        if (const RoutedSuite* suite = m_binary.suites->find(*test)) {
          tests.push_back(listing_of(*test, *suite->suite));
        }
      } else if (test->declaration != nullptr &&
                 (printed == nullptr || printed->contains(test->key)) &&
                 std::ranges::count(m_binary.ignored_files, name_of(test->location.file)) == 0) {
        tests.push_back(listing_of(*test));
      }
    }
    return tests;
  }

  /// Empty if no test needs it, or if it cannot be had, in which case those tests err.
  Task<Strings> find_gotest_for(const Nodes& tests, Plan& plan) {
    if (tests.empty()) {
      co_return Strings();
    }
    const Result<Strings> program = co_await gotest_for(m_context, *m_binary.setup);
    if (m_services.is_stopping()) {
      co_return Strings();
    }
    if (!program) {
      for (const Node* test : tests) {
        plan.results.emplace_back(test,
                                  TestResult::errored(Reason::build, program.error().message));
      }
    }
    co_return program.value_or(Strings());
  }

  /// Ordinary tests go first, since they have never had to share their package with another
  /// process. As under gotest, each suite has a process of its own.
  void add_native_units(const Routing& routing, std::vector<TestUnit>& units) {
    const Node& package = m_context.root();
    Tracer& tracer = m_tracer.emplace(m_services, m_context, *m_binary.setup);
    const auto runner = std::make_shared<BinaryRunner>(
        package, functions_of(package, *m_binary.suites), m_failure_parser, tracer);
    const auto& debugger = m_binary.setup->debugger();
    units.push_back({.tests = routing.functions, .runner = runner, .debugger = debugger});
    for (const bool exclusive : {false, true}) {
      const std::vector<std::size_t> earlier = all_of(units);
      for (const auto& [suite, own] : routing.native) {
        if (is_exclusive(*m_binary.suites->find(*suite)->suite) == exclusive) {
          units.push_back({.group = suite,
                           .tests = own,
                           .runner = runner,
                           .command = suite_command(m_binary, *suite, m_services.run_options()),
                           .exclusive = exclusive,
                           .after = earlier,
                           .debugger = debugger});
        }
      }
    }
  }

  void add_gotest_unit(const Strings& program, Nodes tests, std::vector<TestUnit>& units) {
    if (m_services.run_options().records_coverage) {
      m_context.warn(fmt::format(
          "the suites of {} that gotest runs add no coverage: `assay doctor` says why each takes "
          "that route",
          m_context.project().label));
    }
    Command command = m_binary.setup->gotest_command(program, m_binary.command.folder);
    append(command.arguments, {"-json", "-count=1"});
    append(command.arguments, m_binary.setup->flags());
    std::ranges::stable_sort(tests, {}, [](const Node* test) { return function_of(*test).kind; });
    const Node& package = m_context.root();
    // Each gotest starts the shared fixtures anew, and two of one could meet on a port.
    units.push_back(
        {.tests = std::move(tests),
         .runner = std::make_shared<GotestRunner>(package, suites_of(package), m_failure_parser),
         .command = std::move(command),
         .exclusive = true,
         .after = all_of(units)});
  }

  static std::vector<std::size_t> all_of(const std::vector<TestUnit>& units) {
    std::vector<std::size_t> indexes(units.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
  }

  const TestBinary& m_binary;
  ProjectContext& m_context;
  RunServices& m_services;
  FailureParser m_failure_parser;
  std::optional<Tracer> m_tracer;
};

}  // namespace

std::shared_ptr<Driver> make_package_driver(const TestBinary& binary, ProjectContext& context) {
  return std::make_shared<PackageDriver>(binary, context);
}

}  // namespace assay::go
