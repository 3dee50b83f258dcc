#include "adapters/cmake/project_run.hpp"

#include <unordered_set>

#include "adapters/cmake/analyst.hpp"
#include "adapters/cmake/benchmarks.hpp"
#include "adapters/cmake/ctest_runner.hpp"
#include "adapters/cmake/gcov.hpp"
#include "adapters/cmake/units.hpp"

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
  UnitRun(Host& host, Job& job, const Catalog& catalog, const Nodes& selected)
      : m_host(host),
        m_job(job),
        m_catalog(catalog),
        m_selected(selected.begin(), selected.end()),
        m_units(
            plan_units(catalog, selected, host.run_options().debugging ? 1 : host.parallelism())),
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
        m_job.report(*test, *result);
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
      if (is_bad(m_job.verdict_of(*set_up).value_or(Verdict::errored)) && !m_host.is_stopping()) {
        return TestResult::errored(Reason::not_run,
                                   fmt::format("its fixture's set-up, {}, failed", set_up->label));
      }
    }
    return std::nullopt;
  }

  Task<> run(const Unit& unit) {
    const auto& [entry, program, disabled] = unit.how;
    const Properties& properties = entry->properties;
    const Plan plan{.group = program != nullptr ? program->node : unit.tests.front()->parent,
                    .tests = unit.tests,
                    .timeout = properties.timeout,
                    .locks = properties.locks,
                    .slots = properties.processors,
                    .exclusive = properties.run_serial,
                    .cleans_up = !properties.fixtures_cleaned_up.empty()};
    // A fixture's own steps only come along with the tests that the user wants to step through.
    std::optional<NativeDebugger> debugger;
    if (m_host.run_options().debugging && m_selected.contains(unit.tests.front())) {
      debugger.emplace(m_job.settings());
    }
    if (program != nullptr) {
      GTestRunner runner(m_host, *program, properties, m_catalog.places(),
                         m_job.settings().get<bool>("isolate"), debugger);
      co_await m_job.run(runner, plan);
    } else {
      CTestRunner runner(m_host, *entry, m_catalog.places(), debugger);
      co_await m_job.run(runner, plan);
    }
  }

  Host& m_host;
  Job& m_job;
  const Catalog& m_catalog;
  std::unordered_set<const Node*> m_selected;
  std::vector<Unit> m_units;
  std::vector<Latch> m_ended;
};

}  // namespace

Task<> run_project(Host& host, Job& job) {
  std::optional<Build> build = co_await build_project(host, job);
  if (!build) {
    co_return;
  }
  if (host.purpose() == Purpose::bench) {
    co_await enlist_benchmarks(host, job, *build);
    co_return;
  }
  Catalog catalog(host, job, *build);
  const bool is_listed = co_await catalog.discover();
  // Two runs at once would count into the same files.
  if (!job.records_coverage()) {
    build->lock.reset();
  }
  if (!is_listed) {
    co_return;
  }
  std::vector<std::pair<const Node*, Hash>> products;
  co_await offload([&] { products = products_of(catalog, build->folder); });
  job.use_products(products);
  const Nodes selected = job.only_discovers() ? Nodes() : job.selected(why_absent);
  catalog.report_failures();
  UnitRun units(host, job, catalog, selected);
  if (job.records_coverage()) {
    co_await clear_counters(build->folder);
  }
  co_await units.run_all();
  if (job.records_coverage() && !host.is_stopping()) {
    co_await record_counters(host, job, build->folder, selected);
  }
}

}  // namespace assay::cmake
