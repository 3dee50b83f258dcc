#include "ecosystems/go/run/package_driver.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "ecosystems/go/bench/staged_units.hpp"
#include "ecosystems/go/gotest/gotest_finder.hpp"
#include "ecosystems/go/gotest/gotest_runner.hpp"
#include "ecosystems/go/gotest/prepared_suites.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/run/runner.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/routing.hpp"

namespace assay::go {
namespace {

constexpr Duration k_plain_run_limit = std::chrono::minutes(10);
/// A function with all its subtests gets this many times the limit of one test.
constexpr int k_subtest_allowance = 10;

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
  if (suite.is_foreign) {
    methods.clear();
    for (const Method& method : suite.cases) {
      methods.push_back({{.key = std::string(without_marker(method->name)),
                          .label = method->name,
                          .kind = kind_of_method(method->name).value_or(Kind::test),
                          .handle = handle_of(suite, method),
                          .location = method.location()}});
    }
  }
  // Something must stand for a suite whose methods cannot be seen.
  if (suite.cases.empty()) {
    methods.push_back({{.key = "methods", .label = "its methods"}});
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

/// To Go, a suite's fuzz targets are functions beside it.
Nodes suite_functions(const Node& package) {
  Nodes functions;
  for (const Node* suite : suites_of(package)) {
    functions.push_back(suite);
    std::ranges::copy_if(suite->children, std::back_inserter(functions),
                         [](const Node* method) { return method->kind == Kind::fuzz; });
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
        m_failure_parser(m_services.root(), binary.command.folder, binary.goroot),
        m_tracer(context, binary) {}

  /// The sources show every test, so the binary is only asked when that is all that is wanted.
  ListingStep list() override {
    Result<NameFilter> filter = NameFilter::parse(m_binary.flags.run, m_binary.flags.skip);
    if (!filter) {
      return Listing{.problem = Refusal{filter.error().message}};
    }
    m_filter = std::move(*filter);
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
    std::vector<Marking> markings =
        markings_of(m_context.root(), *m_binary.suites, selected, m_context.run_has_focus());
    if (is_staged(m_services.purpose()) || (m_filter.is_empty() && m_binary.flags.count > 0)) {
      return markings;
    }
    for (const Node* test : selected) {
      const bool is_uncounted = m_binary.flags.count <= 0 && !test->key.starts_with("Example");
      if (const std::string flag =
              is_uncounted ? "-count 0" : m_filter.obstacle_to(name_levels(*test));
          !flag.empty()) {
        markings.push_back({.test = test, .filtered = "it is left out by the Go flag " + flag});
      }
    }
    return markings;
  }

  Task<Plan> plan(Nodes tests, Nodes /*passed_over*/) override {
    Plan plan;
    if (!m_binary.exists()) {
      co_return plan;
    }
    // Some frameworks do all their work in TestMain.
    if (m_context.root().children.empty()) {
      const Lease slot = co_await m_services.build_slot();
      Command command = m_binary.command;
      m_tracer.prepare(command);
      const Captured run = co_await m_services.capture(command, k_plain_run_limit);
      plan.problem = problem_of(run);
      co_return plan;
    }
    Routing routing = route_tests(*m_binary.suites, tests, m_services.run_options(), plan);
    const Strings gotest = co_await find_gotest_for(routing.delegated, plan);
    if (is_staged(m_services.purpose())) {
      plan.units = staged_units(m_binary, m_services, m_failure_parser, routing, gotest);
      co_return plan;
    }
    co_await choose_deadline();
    add_native_units(routing, plan.units);
    if (!gotest.empty() && m_services.run_options().debugging) {
      co_await add_prepared_units(gotest, routing.delegated, plan);
    } else if (!gotest.empty()) {
      add_gotest_unit(gotest, std::move(routing.delegated), plan.units);
    }
    for (TestUnit& unit : plan.units) {
      unit.fails_fast = m_binary.flags.fails_fast;
      unit.timeout = longer_timeout();
    }
    m_functions = std::move(routing.functions);
    co_return plan;
  }

  Task<> finish() override {
    co_await m_prepared.stop();
    if (!m_runner) {
      co_return;
    }
    if (m_context.records_per_test()) {
      const auto command_for = [this](const Nodes& tests) {
        return m_runner->command_for({.tests = tests, .command = m_binary.command},
                                     m_binary.flags.timeout);
      };
      const Duration limit = m_services.run_options().timeout.value_or(Duration::zero());
      co_await m_tracer.record_each(m_functions, command_for, limit * k_subtest_allowance);
    }
    co_await m_tracer.finish();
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

  /// A -timeout that gives the whole package more time gives each test as much.
  [[nodiscard]] std::optional<Duration> longer_timeout() const {
    const Duration own = m_binary.flags.timeout;
    const bool is_longer = own == Duration::zero() || own > k_usual_timeout;
    return is_longer && !m_services.run_options().timeout ? std::optional(own) : std::nullopt;
  }

  /// Go has one deadline for a whole process. So it is only given assay's limit for each test in a
  /// package that asks for it, as the process must start again whenever that has passed.
  Task<> choose_deadline() {
    const RunOptions& options = m_services.run_options();
    const Duration limit = options.timeout.value_or(Duration::zero());
    const Duration own = m_binary.flags.timeout;
    const bool decides = own == Duration::zero() || own == k_usual_timeout || limit < own;
    if (!options.debugging && limit != Duration::zero() && decides) {
      co_await offload([&] {
        m_deadline = any_test_file_has(m_context, ".Deadline()") ? limit : Duration::zero();
      });
    }
  }

  [[nodiscard]] std::shared_ptr<BinaryRunner> make_runner(Nodes functions) {
    // Without any timer, the runtime would take a blocked test for a deadlock.
    constexpr Duration k_no_end = std::chrono::hours(168);
    const RunOptions& options = m_services.run_options();
    const Duration own = m_binary.flags.timeout;
    // As the user has asked assay for more time, Go's default must not cut it short.
    const bool is_lifted =
        options.debugging || (own == k_usual_timeout && options.timeout &&
                              (options.timeout == Duration::zero() || options.timeout > own));
    return std::make_shared<BinaryRunner>(BinaryRunner::Parts{.package = m_context.root(),
                                                              .binary = m_binary,
                                                              .filter = m_filter,
                                                              .failure_parser = m_failure_parser,
                                                              .tracer = m_tracer,
                                                              .timeout = is_lifted ? k_no_end : own,
                                                              .deadline = m_deadline},
                                          std::move(functions));
  }

  /// Ordinary tests go first, since they have never had to share their package with another
  /// process. As under gotest, each suite has a process of its own.
  void add_native_units(const Routing& routing, std::vector<TestUnit>& units) {
    const auto runner = m_runner = make_runner(functions_of(m_context.root(), *m_binary.suites));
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

  Task<> add_prepared_units(const Strings& gotest, const Nodes& tests, Plan& plan) {
    const Result<Command> command = co_await m_prepared.start(gotest);
    if (!command) {
      for (const Node* test : m_services.is_stopping() ? Nodes() : tests) {
        plan.results.emplace_back(test,
                                  TestResult::errored(Reason::build, command.error().message));
      }
      co_return;
    }
    const auto runner = make_runner(suite_functions(m_context.root()));
    const std::size_t first = plan.units.size();
    for (const Node* test : tests) {
      const Node* suite = function_of(*test).parent;
      if (plan.units.size() == first || plan.units.back().group != suite) {
        plan.units.push_back({.group = suite,
                              .runner = runner,
                              .command = *command,
                              .debugger = m_binary.setup->debugger()});
      }
      plan.units.back().tests.push_back(test);
    }
  }

  void add_gotest_unit(const Strings& program, Nodes tests, std::vector<TestUnit>& units) {
    Command command = m_binary.setup->gotest_command(program, m_binary.command.folder);
    append(command.arguments, {"-json", fmt::format("-count={}", m_binary.flags.count)});
    append(command.arguments, m_binary.setup->flags());
    std::ranges::stable_sort(tests, {}, [](const Node* test) { return function_of(*test).kind; });
    const Node& package = m_context.root();
    // Each gotest starts the shared fixtures anew, and two of one could meet on a port.
    units.push_back({.tests = std::move(tests),
                     .runner = std::make_shared<GotestRunner>(package, suite_functions(package),
                                                              m_filter, m_failure_parser, m_tracer),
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
  NameFilter m_filter;
  Tracer m_tracer;
  PreparedSuites m_prepared{m_context, m_binary};
  Duration m_deadline{};
  std::shared_ptr<BinaryRunner> m_runner;
  /// The selected tests that are in no suite.
  Nodes m_functions;
};

}  // namespace

std::shared_ptr<Driver> make_package_driver(const TestBinary& binary, ProjectContext& context) {
  return std::make_shared<PackageDriver>(binary, context);
}

}  // namespace assay::go
