#include "engine/execute/plan_executor.hpp"

#include "engine/execute/unit_executor.hpp"

namespace assay {
namespace {

Claim claim_of(ProjectJob& job, const TestUnit& unit) {
  Claim claim{.expected = expected_duration(unit.tests),
              .slots = unit.exclusive ? job.context().parallelism() : unit.slots,
              .risk = job.risk_of(unit.tests.empty() ? unit.unlisted : unit.tests)};
  for (const std::string& lock : unit.locks) {
    claim.locks.push_back(child_id(job.root().id, lock, 1));
  }
  return claim;
}

class PlanExecutor {
 public:
  PlanExecutor(ProjectJob& job, const Plan& plan, PlanRound round, const ResultSink& sink)
      : m_job(job),
        m_plan(plan),
        m_round(round),
        m_sink(sink),
        m_ends(plan.units.size()),
        m_turns(plan.overlap.value_or(1)) {}

  Task<> run() {
    const bool is_set_up = co_await run_steps(m_plan.before, false);
    if (!is_set_up) {
      co_return;
    }
    TaskGroup running;
    for (std::size_t index = 0; index < m_ends.size(); ++index) {
      running.start(execute_in_turn(m_plan.units[index], m_ends[index]));
    }
    co_await running.join();
    if (!m_plan.after.empty()) {
      co_await m_job.processes().close();
      co_await run_steps(m_plan.after, true);
    }
  }

 private:
  /// Why a unit cannot run now. Empty if it can.
  [[nodiscard]] std::string obstacle_to(const TestUnit& unit) const {
    for (const Node* set_up : unit.set_up_by) {
      const auto own = m_verdicts.find(set_up);
      const Verdict verdict = own != m_verdicts.end()
                                  ? own->second
                                  : m_job.results().verdict_of(*set_up).value_or(Verdict::errored);
      if (is_bad(verdict) && !m_job.context().is_stopping()) {
        return fmt::format("its fixture's set-up, {}, failed", set_up->label);
      }
    }
    return "";
  }

  [[nodiscard]] std::size_t rank_of(const TestUnit& unit) const {
    return m_round.seed && !unit.tests.empty()
               ? Hasher().add(static_cast<Hash>(*m_round.seed)).add(unit.tests.front()->id).value()
               : unit.rank;
  }

  /// Returns whether all went well. What they leave running lives until the project's end.
  Task<bool> run_steps(const std::vector<Command>& steps, bool cleans_up) {
    for (std::size_t index = 0; index < steps.size() && !m_plan.units.empty(); ++index) {
      const Lease observed = co_await m_job.observe();
      Excerpt output;
      Captured ended;
      const auto process = m_job.context().supervisor.start(
          steps[index], {.output = std::bind_front(&Excerpt::append, &output)}, cleans_up);
      if (process) {
        ended.exit = co_await (*process)->wait();
        m_job.keep_services(m_job.root(), *process);
      } else {
        ended.exit = fail(process.error());
      }
      if (!ended.ok()) {
        TestResult failure = TestResult::errored(
            Reason::crash, ended.failure(fmt::format("its command {} the tests, {},",
                                                     cleans_up ? "after" : "before",
                                                     join(steps[index].arguments, " "))));
        failure.output = output.text();
        m_job.due().take_problem(m_job.root(), failure);
        co_return false;
      }
    }
    co_return true;
  }

  Task<> execute_in_turn(const TestUnit& unit, Latch& end) {
    for (const std::size_t earlier : unit.after) {
      co_await m_ends[earlier].wait();
    }
    Result<std::optional<Grant>> grant;
    Lease turn;
    if (const std::string why = obstacle_to(unit); !why.empty()) {
      grant = fail("{}", why);
    }
    if (m_plan.overlap) {
      Claim claim = claim_of(m_job, unit);
      claim.rank = rank_of(unit);
      if (grant && unit.take_grant) {
        claim.take_rest = [&] {
          grant = unit.take_grant();
          return !grant || grant->has_value();
        };
      }
      turn = co_await m_turns.reserve(std::move(claim));
    }
    co_await execute(unit, grant);
    // Those that waited for it then compete for its turn.
    end.open();
  }

  Task<> execute(const TestUnit& unit, const Result<std::optional<Grant>>& grant) {
    const ResultSink publish = [&](const Node& node, TestResult result) {
      m_job.context().workspace.config().quarantine.apply(node, result);
      const bool stops = unit.fails_fast && result.fails_run();
      m_verdicts.emplace(&node, result.verdict);
      m_sink(node, std::move(result));
      if (stops) {
        m_job.context().supervisor.stop(Supervisor::Stop::all_but_clean_up);
      }
    };
    if (!grant) {
      for (const Node* test : unit.tests) {
        publish(*test, TestResult::errored(Reason::not_run, grant.error().message));
      }
    } else if (!unit.tests.empty() || !unit.unlisted.empty()) {
      const TestUnit equipped = with_grant(unit, *grant);
      co_await m_job.recorder().prepare();
      co_await execute_unit(m_job, equipped, publish, m_round);
    }
  }

  static TestUnit with_grant(TestUnit unit, const std::optional<Grant>& grant) {
    if (grant && unit.command) {
      unit.command->processors = grant->processors;
      for (const auto& [name, value] : grant->variables) {
        unit.command->environment[name] = value;
      }
    }
    return unit;
  }

  ProjectJob& m_job;
  const Plan& m_plan;
  PlanRound m_round;
  const ResultSink& m_sink;
  std::unordered_map<const Node*, Verdict> m_verdicts;
  std::vector<Latch> m_ends;
  Scheduler m_turns;
};

}  // namespace

Task<> execute_round(ProjectJob& job, const Plan& plan, PlanRound round, const ResultSink& sink) {
  PlanExecutor executor(job, plan, round, sink);
  co_await executor.run();
}

Task<> execute_unit(ProjectJob& job, const TestUnit& unit, const ResultSink& sink,
                    PlanRound round) {
  RunContext& context = job.context();
  Claim claim = claim_of(job, unit);
  claim.rank = round.number;
  const Lease slots = co_await context.test_slots.reserve(std::move(claim));
  const Lease observed = co_await job.observe();
  UnitExecutor executor(job, unit, sink, round.seed);
  co_await executor.run();
  job.results().save_tree();
  if (SessionPool::Recipe recipe = executor.last_recipe()) {
    co_await context.warm_state.sessions.release_unused(std::move(recipe));
  }
}

}  // namespace assay
