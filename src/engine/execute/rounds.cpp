#include "engine/execute/rounds.hpp"

#include <algorithm>

#include "engine/execute/plan_executor.hpp"
#include "model/run/repeats.hpp"

namespace assay {
namespace {

constexpr Duration k_progress_interval = std::chrono::milliseconds(200);

PlanRound round_of(const RunOptions& options, std::size_t number) {
  return {number,
          options.shuffle ? std::optional(options.shuffle->seed_of_round(number)) : std::nullopt};
}

/// How many rounds may run at once. One, if the project says that anything in them is shared.
int overlap_of(const Plan& plan, int parallelism) {
  const bool shares = std::ranges::any_of(plan.units, [](const TestUnit& unit) {
    return !unit.locks.empty() || unit.exclusive || !unit.after.empty() || unit.take_grant;
  });
  return shares || !plan.before.empty() || !plan.after.empty()
             ? 1
             : std::min(plan.overlap.value_or(parallelism), parallelism);
}

class RepeatedPlan {
 public:
  RepeatedPlan(ProjectJob& job, const Plan& plan, Repetition repetition)
      : m_job(job),
        m_context(job.context()),
        m_plan(plan),
        m_repetition(repetition),
        m_at_once(std::min(overlap_of(plan, m_context.parallelism()),
                           repetition.count.value_or(Repetition::k_max_count))) {}

  Task<> run() {
    if (m_repetition.duration && !m_context.end_of_rounds) {
      m_context.end_of_rounds = Clock::now() + *m_repetition.duration;
    }
    TaskGroup lanes;
    for (int lane = 0; lane < m_at_once; ++lane) {
      lanes.start(run_rounds());
    }
    co_await lanes.join();
    m_context.observer.on_idle(m_job.root());
    publish(m_job.root().id);
  }

 private:
  struct Entry {
    const Node* node = nullptr;
    std::optional<RepeatTally> tally;
    /// In the order of their first results.
    Strings children;
  };

  [[nodiscard]] bool wants_round() const {
    const auto& end = m_context.end_of_rounds;
    return m_rounds == 0 ||
           (m_is_worth_repeating && !m_context.is_stopping() && (!end || Clock::now() < *end) &&
            (!m_repetition.count || std::cmp_less(m_rounds, *m_repetition.count)));
  }

  Task<> run_rounds() {
    while (wants_round()) {
      const PlanRound round = round_of(m_context.options, m_rounds++);
      bool has_run_any = false;
      bool has_failed = false;
      const ResultSink sink = [&](const Node& node, TestResult result) {
        has_run_any =
            has_run_any || (result.verdict != Verdict::skipped && result.reason != Reason::not_run);
        has_failed = has_failed || (is_bad(result.verdict) && !result.cancelled);
        std::optional<RepeatTally>& tally = entry_of(node).tally;
        (tally ? *tally : tally.emplace()).add(std::move(result), round.seed);
      };
      co_await execute_round(m_job, m_plan, round, sink);
      m_is_worth_repeating = m_is_worth_repeating && has_run_any;
      m_failed_rounds += has_failed ? 1 : 0;
      if (has_failed && (m_repetition.ends_at_failure || m_context.options.fail_fast)) {
        m_context.end_of_rounds = Clock::now();
      }
      show_progress();
    }
  }

  Entry& entry_of(const Node& node) {
    const auto [known, is_new] = m_entries.try_emplace(node.id);
    Entry& entry = known->second;
    entry.node = &node;
    if (is_new && node.parent != nullptr) {
      entry_of(*node.parent).children.push_back(node.id);
    }
    return entry;
  }

  void show_progress() {
    if (const auto now = Clock::now(); now - m_last_shown > k_progress_interval) {
      m_last_shown = now;
      m_context.observer.on_busy(
          m_job.root(), fmt::format("run {}, with {} failed, of", m_rounds, m_failed_rounds));
    }
  }

  /// A subtest whose name has not come again is only worth a result if it failed.
  void publish(const std::string& id) {
    const Entry& entry = m_entries[id];
    for (const std::string& child : entry.children) {
      publish(child);
    }
    if (entry.tally && (entry.tally->has_failure() || m_job.tree().find(id) != nullptr)) {
      m_job.results().publish(*entry.node, entry.tally->result(m_at_once));
    }
  }

  ProjectJob& m_job;
  RunContext& m_context;
  const Plan& m_plan;
  Repetition m_repetition;
  int m_at_once;
  std::size_t m_rounds = 0;
  std::size_t m_failed_rounds = 0;
  bool m_is_worth_repeating = true;
  Clock::time_point m_last_shown = Clock::now();
  std::unordered_map<std::string, Entry> m_entries;
};

}  // namespace

Task<> execute_plan(ProjectJob& job, const Plan& plan) {
  const RunOptions& options = job.context().options;
  if (options.repetition) {
    RepeatedPlan repeated(job, plan, *options.repetition);
    co_await repeated.run();
  } else {
    const ResultSink sink = std::bind_front(&ResultPublisher::publish, &job.results());
    co_await execute_round(job, plan, round_of(options, 0), sink);
  }
  co_await job.processes().close();
}

}  // namespace assay
