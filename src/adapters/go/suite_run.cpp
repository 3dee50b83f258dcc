#include "adapters/go/suite_run.hpp"

#include <algorithm>
#include <set>

#include "adapters/go/gotest_runner.hpp"
#include "adapters/go/names.hpp"
#include "adapters/go/runner.hpp"
#include "base/loop.hpp"
#include "base/paths.hpp"

namespace assay::go {
namespace {

bool has_marker(const Node& node, Marker marker) {
  return node.declaration != nullptr && node.declaration->marker == marker;
}

/// As under gotest, a focused suite leaves out the others of its test package, and a focused method
/// the others of its suite.
class Focus {
 public:
  Focus(const Nodes& tests, const PackageSuites& suites) : m_suites(suites) {
    for (const Node* test : tests) {
      const Node& method = function_of(*test);
      if (has_marker(method, Marker::focus)) {
        m_narrowed_suites.insert(method.parent);
      }
      if (has_marker(*method.parent, Marker::focus)) {
        m_narrowed_variants.insert(variant_of(*method.parent));
      }
    }
  }

  [[nodiscard]] bool leaves_out(const Node& method) const {
    const Node& suite = *method.parent;
    return (m_narrowed_suites.contains(&suite) && !has_marker(method, Marker::focus)) ||
           (m_narrowed_variants.contains(variant_of(suite)) && !has_marker(suite, Marker::focus));
  }

 private:
  [[nodiscard]] bool variant_of(const Node& suite) const {
    return m_suites.find(suite)->suite->file->is_external;
  }

  const PackageSuites& m_suites;
  std::set<const Node*> m_narrowed_suites;
  std::set<bool> m_narrowed_variants;
};

class SuiteRun {
 public:
  explicit SuiteRun(const BuiltPackage& package)
      : m_package(package), m_job(package.job), m_options(package.host.run_options()) {
    for (const Node* child : m_job.root().children) {
      if (child->kind == Kind::group && child->confirmed) {
        m_suites.push_back(child);
      }
    }
  }

  Task<> run(const Nodes& tests) {
    sort_out(tests);
    for (const bool exclusive : {false, true}) {
      TaskGroup runs;
      for (const Node* suite : m_suites) {
        if (m_native.contains(suite) &&
            is_exclusive(*m_package.suites.find(*suite)->suite) == exclusive) {
          runs.start(run_natively(*suite));
        }
      }
      co_await runs.join();
    }
    if (!m_delegated.empty()) {
      co_await delegate();
    }
  }

 private:
  [[nodiscard]] std::optional<TestResult> verdict_by_marker(const Node& method,
                                                            const Focus& focus) const {
    for (const Node* node : {static_cast<const Node*>(method.parent), &method}) {
      if (m_options.forbid_focus && has_marker(*node, Marker::focus)) {
        return TestResult{.verdict = Verdict::failed,
                          .message = fmt::format("focus is forbidden here: take the F_ off {}, as "
                                                 "`assay focus --remove` does",
                                                 node->label),
                          .location = node->location};
      }
    }
    if (has_marker(method, Marker::exclusion) || has_marker(*method.parent, Marker::exclusion)) {
      return TestResult{.verdict = Verdict::skipped, .message = "excluded by X_"};
    }
    if (!m_options.forbid_focus && focus.leaves_out(method)) {
      return TestResult{.verdict = Verdict::skipped, .message = "another test is focused"};
    }
    return std::nullopt;
  }

  /// gotest heeds every marker. assay's harness heeds only the focus of what is selected.
  void sort_out(const Nodes& tests) {
    Nodes all;
    for (const Node* suite : m_suites) {
      all.insert(all.end(), suite->children.begin(), suite->children.end());
    }
    const Focus own_focus(tests, m_package.suites);
    const Focus any_focus(all, m_package.suites);
    for (const Node* test : tests) {
      const Node& method = function_of(*test);
      const RoutedSuite& suite = *m_package.suites.find(*method.parent);
      const bool is_native = suite.route == Route::native && method.kind != Kind::fuzz;
      if (method.kind == Kind::bench) {
        continue;
      }
      if (const auto result = verdict_by_marker(method, is_native ? own_focus : any_focus)) {
        m_job.report(*test, *result);
      } else if (suite.route == Route::refused) {
        TestResult refusal = TestResult::errored(Reason::build, suite.why);
        refusal.location = suite.location;
        m_job.report(*test, std::move(refusal));
      } else if (!is_native && m_options.debugging) {
        m_job.report(*test, {.verdict = Verdict::skipped,
                             .message = "only gotest can run it, so assay cannot debug it"});
      } else {
        (is_native ? m_native[method.parent] : m_delegated).push_back(test);
      }
    }
  }

  /// As under gotest, each suite has a process of its own.
  Task<> run_natively(const Node& node) {
    const Suite& suite = *m_package.suites.find(node)->suite;
    Command command = m_package.command;
    command.environment["ASSAY_SUITE"] = harness_name(suite);
    if (m_options.debugging) {
      command.environment["ASSAY_DEBUGGING"] = "1";
    }
    BinaryRunner runner(m_job.root(), m_package.functions, std::move(command), m_package.explainer,
                        m_package.tracer, m_options.debugging);
    const Plan plan{.group = &node, .tests = m_native.at(&node), .exclusive = is_exclusive(suite)};
    co_await m_job.run(runner, plan);
  }

  [[nodiscard]] Offer offer_of(std::string message, std::string action,
                               std::string_view version) const {
    Command command = m_package.setup.command(tool_declaration(version));
    command.folder = m_package.setup.route_rules().use.folder;
    return {
        .message = std::move(message), .action = std::move(action), .command = std::move(command)};
  }

  Task<Result<GotestCli>> find_cli() {
    const ModuleSetup& setup = m_package.setup;
    const GotestUse& use = setup.route_rules().use;
    const std::string setting = gotest_setting(m_job.settings(), m_package.host.root());
    Result<GotestCli> cli = choose_gotest(use, setup.toolchain().go, setting);
    if (cli && cli->is_unchecked) {
      Command command{cli->command, setup.folder(), setup.environment()};
      command.arguments.emplace_back("version");
      const Captured printed = co_await m_package.host.capture(command, Duration::zero());
      if (!printed.ok()) {
        co_return fail("{}\n{}", printed.failure(fmt::format("gotest, {},", cli->origin)),
                       trim(printed.errors));
      }
      cli = check_gotest_version(*cli, printed.output).and_then([&] { return cli; });
    }
    if (!cli && setting.empty()) {
      m_job.offer(offer_of(cli.error().message, "Upgrade", "latest"));
    } else if (cli && cli->could_be_tool) {
      Offer offer =
          offer_of(fmt::format("gotest starts sooner as a tool of the module: run `go {}`",
                               join(tool_declaration(use.pin), " ")),
                   "Declare the Tool", use.pin);
      offer.is_hint = true;
      m_job.offer(offer);
    }
    co_return cli;
  }

  Task<> delegate() {
    const Result<GotestCli> cli = co_await find_cli();
    if (m_package.host.is_stopping()) {
      co_return;
    }
    if (!cli) {
      for (const Node* test : m_delegated) {
        m_job.report(*test, TestResult::errored(Reason::build, cli.error().message));
      }
      co_return;
    }
    if (m_options.records_coverage) {
      m_job.warn(
          fmt::format("the suites of {} that gotest runs add no coverage: `assay doctor` says why "
                      "each takes that route",
                      m_job.project().label));
    }
    const std::string folder = join_path(m_package.host.root(), m_job.project().name.folder);
    GotestRunner runner(m_job.root(), m_suites,
                        m_package.setup.gotest_command(cli->command, folder), m_package.explainer);
    std::ranges::stable_sort(m_delegated, {},
                             [](const Node* test) { return function_of(*test).kind; });
    // Each gotest starts the shared fixtures anew, and two of one could meet on a port.
    const Plan plan{.group = &m_job.root(), .tests = m_delegated, .exclusive = true};
    co_await m_job.run(runner, plan);
  }

  const BuiltPackage& m_package;
  Job& m_job;
  const RunOptions& m_options;
  Nodes m_suites;
  std::map<const Node*, Nodes> m_native;
  Nodes m_delegated;
};

}  // namespace

Task<> run_suites(const BuiltPackage& package, Nodes tests) {
  SuiteRun run(package);
  co_await run.run(tests);
}

}  // namespace assay::go
