#include "engine/execute/plan_executor.hpp"

#include "engine/execute/unit_executor.hpp"

namespace assay {
namespace {

/// Why a unit cannot run now. Empty if it can.
std::string obstacle_to(ProjectJob& job, const TestUnit& unit) {
  for (const Node* set_up : unit.set_up_by) {
    if (is_bad(job.results().verdict_of(*set_up).value_or(Verdict::errored)) &&
        !job.context().is_stopping()) {
      return fmt::format("its fixture's set-up, {}, failed", set_up->label);
    }
  }
  return "";
}

Task<> execute_in_turn(ProjectJob& job, const TestUnit& unit, std::span<Latch> ends, Latch& end) {
  for (const std::size_t earlier : unit.after) {
    co_await ends[earlier].wait();
  }
  const ResultSink publish = [&](const Node& node, TestResult result) {
    const bool stops = unit.fails_fast && is_bad(result.verdict);
    job.results().publish(node, std::move(result));
    if (stops) {
      job.context().supervisor.stop(Supervisor::Stop::all_but_clean_up);
    }
  };
  if (const std::string why = obstacle_to(job, unit); !why.empty()) {
    for (const Node* test : unit.tests) {
      publish(*test, TestResult::errored(Reason::not_run, why));
    }
  } else if (!unit.tests.empty() || !unit.unlisted.empty()) {
    co_await job.recorder().prepare();
    co_await execute_unit(job, unit, publish);
  }
  end.open();
}

}  // namespace

Task<> execute_units(ProjectJob& job, std::span<const TestUnit> units) {
  std::vector<Latch> ends(units.size());
  TaskGroup running;
  for (std::size_t index = 0; index < units.size(); ++index) {
    running.start(execute_in_turn(job, units[index], ends, ends[index]));
  }
  co_await running.join();
}

Task<> execute_unit(ProjectJob& job, const TestUnit& unit, const ResultSink& sink) {
  RunContext& context = job.context();
  Claim claim{.expected = expected_duration(unit.tests),
              .slots = unit.exclusive ? context.parallelism() : unit.slots};
  for (const std::string& lock : unit.locks) {
    claim.locks.push_back(child_id(job.root().id, lock, 1));
  }
  const Lease slots = co_await context.test_slots.reserve(std::move(claim));
  const Lease observed = co_await job.observe();
  UnitExecutor executor(job, unit, sink);
  co_await executor.run();
  job.results().save_tree();
  if (SessionPool::Recipe recipe = executor.last_recipe()) {
    co_await context.warm_state.sessions.release_unused(std::move(recipe));
  }
}

}  // namespace assay
