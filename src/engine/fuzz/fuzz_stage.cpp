#include "engine/fuzz/fuzz_stage.hpp"

#include <algorithm>
#include <span>

#include "base/fs/paths.hpp"
#include "base/process/suspension.hpp"
#include "engine/fuzz/corpus_files.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

/// Less would be gone before the seeds have run.
constexpr Duration k_least_turn = 1s;
/// Without a budget, targets that have to share the cores swap this often.
constexpr Duration k_open_turn = 1min;
constexpr Duration k_endless = 24h * 365;

struct TargetState {
  ProjectJob* job = nullptr;
  DeferredFuzzTarget deferred;
  FuzzProgress so_far;
  Duration time_spent{};
  bool is_done = false;
};

class FuzzStage {
 public:
  FuzzStage(RunContext& context, Jobs& jobs)
      : m_context(context), m_budget(context.options.fuzz_budget.value_or(k_default_fuzz_budget)) {
    for (ProjectJob& job : jobs) {
      for (const DeferredFuzzTarget& deferred : job.fuzz_targets()) {
        m_targets.push_back({&job, deferred});
        const std::string folder = job.ecosystem().corpus->folder_of(*deferred.target);
        if (!can_write(join_path(context.root(), folder))) {
          job.warn(fmt::format(
              "{} cannot be written, so a crasher would fail the search, and be lost", folder));
        }
      }
    }
  }

  Task<> run() {
    while (!m_targets.empty() && !m_context.is_stopping()) {
      co_await give_each_a_turn(m_budget == 0s ? open_round() : m_budget);
      std::erase_if(m_targets, [](const TargetState& state) { return state.is_done; });
    }
  }

 private:
  [[nodiscard]] Duration open_round() const {
    const auto cores = static_cast<std::size_t>(m_context.parallelism());
    const auto waves = static_cast<int>((m_targets.size() + cores - 1) / cores);
    return waves == 1 ? k_endless : waves * k_open_turn;
  }

  Task<> give_each_a_turn(Duration time) {
    const auto deadline = active_now() + time;
    for (std::span<TargetState> left = m_targets; !left.empty() && !m_context.is_stopping();) {
      Wave wave = next_wave(left.size(), m_context.parallelism(), deadline - active_now());
      wave.time = std::max(wave.time, std::min(time, k_least_turn));
      TaskGroup turns;
      for (const int workers : wave.workers) {
        turns.start(take_turn(left.front(), wave.time, workers));
        left = left.subspan(1);
      }
      co_await turns.join();
    }
  }

  Task<> take_turn(TargetState& state, Duration time, int workers) {
    const Node& target = *state.deferred.target;
    const Corpus& corpus = *state.job->ecosystem().corpus;
    const Strings before = corpus_files(m_context.root(), corpus, target);
    const std::uint64_t earlier = state.so_far.executions;
    const FuzzSlice turn{time, workers, [&](const FuzzProgress& search) {
                           state.so_far = {earlier + search.executions, search.per_second};
                           m_context.observer.on_progress(target, state.so_far);
                         }};
    const auto start = active_now();
    m_context.observer.on_busy(target, "");
    TestResult result = co_await state.deferred.fuzzer->search(target, turn);
    m_context.observer.on_idle(target);
    state.time_spent += active_now() - start;
    std::ranges::set_difference(corpus_files(m_context.root(), corpus, target), before,
                                std::back_inserter(state.so_far.crashers));
    conclude(state, std::move(result));
  }

  void conclude(TargetState& state, TestResult result) const {
    const Node& target = *state.deferred.target;
    FuzzProgress& search = state.so_far;
    // Another search of the same target may have left the file.
    if (result.verdict == Verdict::passed) {
      search.crashers.clear();
    }
    for (const std::string& file : search.crashers) {
      state.job->tree().confirm(target, {.key = std::string(name_of(file))});
      result.verdict = Verdict::failed;
      result.reason = Reason::none;
      result.message += fmt::format("{}new crasher: {}", result.message.empty() ? "" : "\n", file);
    }
    if (m_context.is_stopping() && search.crashers.empty()) {
      result = m_context.cancellation();
    }
    state.is_done = m_budget != 0s || result.verdict != Verdict::passed;
    if (state.is_done) {
      result.duration = state.time_spent;
      search.per_second = static_cast<std::uint64_t>(1000 * static_cast<double>(search.executions) /
                                                     (in_milliseconds(result.duration) + 1));
      result.search = search;
      state.job->results().publish(target, std::move(result));
    }
  }

  RunContext& m_context;
  Duration m_budget;
  std::vector<TargetState> m_targets;
};

}  // namespace

Wave next_wave(std::size_t targets_left, int cores, Duration time_left) {
  const auto left = static_cast<int>(targets_left);
  const int lanes = std::min(left, cores);
  Wave wave{.time = time_left / ((left + cores - 1) / cores)};
  wave.workers.reserve(lanes);
  for (int lane = 0; lane < lanes; ++lane) {
    wave.workers.push_back((cores + lane) / lanes);
  }
  return wave;
}

Task<> run_fuzz_stage(RunContext& context, Jobs& jobs) {
  FuzzStage stage(context, jobs);
  co_await stage.run();
}

}  // namespace assay
