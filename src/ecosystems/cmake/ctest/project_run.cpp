#include "ecosystems/cmake/ctest/project_run.hpp"

#include <unordered_set>

#include "ecosystems/cmake/build/gcov.hpp"
#include "ecosystems/cmake/ctest/runner.hpp"
#include "ecosystems/cmake/ctest/units.hpp"
#include "ecosystems/cmake/frameworks/benchmark/benchmarks.hpp"
#include "ecosystems/cmake/source_rules.hpp"

namespace assay::cmake {
namespace {

std::string why_absent(const Node& test) {
  return fmt::format(
      "no program that CTest lists has this test: is {} built, and its program given to add_test "
      "or gtest_discover_tests?",
      test.location.file);
}

class UnitRun {
 public:
  UnitRun(RunServices& services, ProjectContext& context, const Catalog& catalog,
          const Nodes& selected)
      : m_services(services),
        m_context(context),
        m_catalog(catalog),
        m_selected(selected.begin(), selected.end()),
        m_units(plan_units(catalog, selected,
                           services.run_options().debugging ? 1 : services.parallelism())),
        m_ended(m_units.size()) {}

  Task<> run_all() {
    TaskGroup running;
    for (std::size_t index = 0; index < m_units.size(); ++index) {
      running.start(run_in_turn(index));
    }
    co_await running.join();
  }

 private:
  Task<> run_in_turn(std::size_t index) {
    const Unit& unit = m_units[index];
    for (const std::size_t other : unit.after) {
      co_await m_ended[other].wait();
    }
    if (const auto result = result_without_running(unit)) {
      for (const Node* test : unit.tests) {
        m_context.report(*test, *result);
      }
    } else {
      co_await run(unit);
    }
    m_ended[index].open();
  }

  [[nodiscard]] std::optional<TestResult> result_without_running(const Unit& unit) const {
    if (unit.how.disabled) {
      return TestResult{.verdict = Verdict::skipped, .message = "disabled"};
    }
    for (const Node* set_up : unit.set_up_by) {
      if (is_bad(m_context.verdict_of(*set_up).value_or(Verdict::errored)) &&
          !m_services.is_stopping()) {
        return TestResult::errored(Reason::not_run,
                                   fmt::format("its fixture's set-up, {}, failed", set_up->label));
      }
    }
    return std::nullopt;
  }

  Task<> run(const Unit& unit) {
    const auto& [entry, program, disabled] = unit.how;
    const Properties& properties = entry->properties;
    const TestUnit plan{.group = program != nullptr ? program->node : unit.tests.front()->parent,
                        .tests = unit.tests,
                        .timeout = properties.timeout,
                        .locks = properties.locks,
                        .slots = properties.processors,
                        .exclusive = properties.run_serial,
                        .cleans_up = !properties.fixtures_cleaned_up.empty()};
    // A fixture's own steps only come along with the tests that the user wants to step through.
    std::optional<NativeDebugger> debugger;
    if (m_services.run_options().debugging && m_selected.contains(unit.tests.front())) {
      debugger.emplace(m_context.settings());
    }
    if (program != nullptr) {
      GTestRunner runner(m_services, *program, properties, m_catalog.places(),
                         m_context.settings().get<bool>("isolate"), debugger);
      co_await m_context.run(runner, plan);
    } else {
      CTestRunner runner(m_services, *entry, m_catalog.places(), debugger);
      co_await m_context.run(runner, plan);
    }
  }

  RunServices& m_services;
  ProjectContext& m_context;
  const Catalog& m_catalog;
  std::unordered_set<const Node*> m_selected;
  std::vector<Unit> m_units;
  std::vector<Latch> m_ended;
};

}  // namespace

Task<> run_project(RunServices& services, ProjectContext& context) {
  std::optional<Build> build = co_await build_project(services, context);
  if (!build) {
    co_return;
  }
  if (services.purpose() == Purpose::bench) {
    co_await enlist_benchmarks(services, context, *build);
    co_return;
  }
  Catalog catalog(services, context, *build);
  const bool is_listed = co_await catalog.discover();
  // Two runs at once would count into the same files.
  if (!context.records_coverage()) {
    build->lock.reset();
  }
  if (!is_listed) {
    co_return;
  }
  std::vector<std::pair<const Node*, Hash>> products;
  co_await offload([&] { products = products_of(catalog, build->folder); });
  context.use_products(products);
  const Nodes selected = context.only_discovers() ? Nodes() : context.selected(why_absent);
  catalog.report_failures();
  UnitRun units(services, context, catalog, selected);
  if (context.records_coverage()) {
    co_await clear_counters(build->folder);
  }
  co_await units.run_all();
  if (context.records_coverage() && !services.is_stopping()) {
    co_await record_counters(services, context, build->folder, selected);
  }
}

}  // namespace assay::cmake
