#include "engine/flaky/hunt.hpp"

#include <algorithm>
#include <utility>

#include "engine/flaky/trial_log.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

/// Of a selection of several tests, in search of one that fails.
constexpr std::size_t k_max_selection_runs = 100;

class Hunt final : public Trials {
 public:
  Hunt(WarmState& warm_state, const RunScope& scope)
      : m_warm_state(warm_state),
        m_scope(scope),
        m_log(scope.observer),
        m_first_seed(scope.options.shuffle.value_or(Shuffle::of(std::nullopt, true)).seed) {}

  Task<Result<RunOutcome>> run(Duration budget) {
    const Cancellation::Watch watch(m_scope.cancellation, [this] { m_stop.request(); });
    std::optional<Ticker> deadline;
    if (budget != Duration::zero()) {
      deadline.emplace(budget, [this] { m_stop.request(); });
    }
    m_scope.observer.on_begin();
    const Result<RunOutcome> first = co_await run_selection(0);
    if (!first || (first->has_mismatch() && !is_over())) {
      m_scope.observer.on_abandon();
      co_return first;
    }
    if (const Nodes tests = selected_tests(); tests.size() == 1) {
      co_await diagnose(*tests.front(), true);
    } else {
      co_await diagnose_failures();
    }
    m_scope.observer.on_abandon();
    if (!m_error.empty()) {
      co_return fail("{}", m_error);
    }
    RunOutcome outcome{.interrupted = m_scope.cancellation.is_requested(), .has_spared = true};
    if (!m_messages.empty()) {
      outcome.breach = join(m_messages, "\n");
    }
    co_return outcome;
  }

  Task<FailureRate> run_alone(std::size_t count, Duration limit) override {
    RunOptions options = options_for(std::nullopt);
    if (count > 1) {
      // Runs that overlap would not be alone.
      options.jobs = 1;
      options.repetition = {.count = static_cast<int>(count)};
      if (limit != Duration::zero()) {
        options.repetition->duration = limit;
      }
    }
    const Strings ids{m_test};
    co_await run_trial(selection_of(ids), std::move(options));
    const FailureRate rate = take_rate();
    if (rate.runs > 0) {
      co_await check_presumption(rate);
    }
    co_return rate;
  }

  Task<std::optional<Observation>> run_with(Company company) override {
    Strings ids = std::move(company.tests);
    ids.push_back(m_test);
    if (company.extent != Company::Extent::listed) {
      ids = company.extent == Company::Extent::project ? Strings{m_root->id} : m_neighbourhood;
    }
    co_await run_trial(selection_of(ids), options_for(company.seed));
    take_rate();
    co_return m_log.observation_of(m_test);
  }

  [[nodiscard]] bool is_over() const override {
    return m_stop.is_requested() || !m_error.empty() || m_must_start_over;
  }

  void announce(std::string_view step) override {
    if (!is_over()) {
      m_scope.observer.on_notice(step);
    }
  }

 private:
  /// What the user has left out stays out.
  [[nodiscard]] Selection selection_of(const Strings& ids) const {
    const Selection& given = m_scope.selection;
    Selection selection{.excluded = given.excluded,
                        .purpose = Purpose::test,
                        .skip = given.skip,
                        .skipped_tags = given.skipped_tags};
    for (const std::string& id : ids) {
      selection.selectors.push_back({.text = id});
    }
    return selection;
  }

  [[nodiscard]] RunOptions options_for(std::optional<int> seed) const {
    RunOptions options = m_scope.options;
    options.is_trial = true;
    options.shuffle = seed ? std::optional(Shuffle{*seed}) : std::nullopt;
    return options;
  }

  Task<Result<RunOutcome>> run_trial(Selection selection, RunOptions options) {
    m_log.clear();
    if (m_root != nullptr) {
      m_scope.observer.on_busy(*m_root, fmt::format("run {} in", m_runs + 1));
    }
    const RunScope scope{m_scope.workspace, m_scope.projects, selection, options, m_log, m_stop};
    Result<RunOutcome> outcome = co_await run_tests(m_warm_state, scope);
    if (!outcome) {
      m_error = outcome.error().message;
    }
    co_return outcome;
  }

  /// The first is in the order that the user has asked for, and each later one in another.
  Task<Result<RunOutcome>> run_selection(std::size_t round) {
    m_seed = Shuffle{m_first_seed, true}.seed_of_round(round);
    if (round == 0 && !m_scope.options.shuffle) {
      m_seed.reset();
    }
    Result<RunOutcome> outcome = co_await run_trial(m_scope.selection, options_for(m_seed));
    if (!m_log.build_error().empty()) {
      m_error = "the tests do not build:\n" + m_log.build_error();
    }
    co_return outcome;
  }

  /// If the selection still ends otherwise than these runs alone, it has more in it than the test.
  Task<> check_presumption(FailureRate alone) {
    const std::optional<bool> has_failed = std::exchange(m_presumed_failure, std::nullopt);
    if (has_failed && alone.failures == (*has_failed ? 0 : alone.runs)) {
      co_await run_selection(0);
      m_must_start_over = (take_rate().failures > 0) == *has_failed;
    }
  }

  /// Those of the last trial that have passed or failed.
  [[nodiscard]] Nodes selected_tests() const {
    Nodes tests;
    for (const LoadedProject& loaded : m_scope.projects) {
      const Picks picks = select(m_scope.selection, *loaded.tree, loaded.project.name);
      for (const Pick& pick : runnable(picks.nodes)) {
        if (m_log.find(pick.node->id) != nullptr) {
          tests.push_back(pick.node);
        }
      }
    }
    return tests;
  }

  /// Of the test in question, in the last trial.
  FailureRate take_rate() {
    const TrialLog::Entry* entry = m_log.find(m_test);
    if (entry == nullptr || !entry->result) {
      if (!is_over() && !m_log.build_error().empty()) {
        m_error = "the tests do not build:\n" + m_log.build_error();
      }
      return {};
    }
    const TestResult& result = *entry->result;
    const bool has_failed = is_bad(result.verdict) || result.flaky;
    if (has_failed) {
      m_failure = deepest_failure(*entry);
    }
    const FailureRate rate =
        result.repeats ? result.repeats->rate : FailureRate{1, is_bad(result.verdict) ? 1U : 0U};
    m_runs += rate.runs;
    // The framework's own retry has shown both a failure and a pass.
    return result.flaky ? FailureRate{rate.runs + 1, rate.failures + 1} : rate;
  }

  /// A test that fails through a subtest has nothing to say itself.
  [[nodiscard]] std::optional<TestResult> deepest_failure(const TrialLog::Entry& entry) const {
    for (const Node* child : entry.node->children) {
      const TrialLog::Entry* below = m_log.find(child->id);
      if (below != nullptr && below->result && is_bad(below->result->verdict)) {
        return deepest_failure(*below);
      }
    }
    return entry.result;
  }

  Task<> diagnose_failures() {
    std::size_t runs = 0;
    for (Nodes tests = selected_tests(); !is_over(); tests = selected_tests()) {
      if (tests.empty()) {
        m_error = "every selected test is skipped, so there is nothing to look into";
        co_return;
      }
      const std::size_t passed = std::erase_if(tests, [&](const Node* test) {
        const auto seen = m_log.observation_of(test->id);
        return !seen || !seen->has_failed;
      });
      for (std::size_t index = 0; index < tests.size() && !is_over(); ++index) {
        co_await diagnose(*tests[index], false);
      }
      if (!tests.empty()) {
        if (passed > 0) {
          announce(
              fmt::format("{} had not failed by then. To look into the rest, leave out the "
                          "above with --skip",
                          count_of(passed, "other test")));
        }
        co_return;
      }
      if (++runs == k_max_selection_runs) {
        break;
      }
      if (runs == 1) {
        announce("No test has failed. Running them again in other orders");
      }
      co_await run_selection(runs);
    }
    if (m_error.empty()) {
      m_scope.observer.on_diagnosis({.finding = {.runs = runs}, .is_cut_short = is_over()});
    }
  }

  /// With `has_run_alone`, the last trial was of this test.
  Task<> diagnose(const Node& test, bool has_run_alone) {
    m_test = test.id;
    m_root = &test.root();
    m_failure.reset();
    m_runs = 0;
    note_neighbourhood();
    announce(fmt::format("Looking into {}", join(test.path(), " > ")));
    SearchStart start{.alone = has_run_alone ? take_rate() : FailureRate(),
                      .telling_seed = m_seed,
                      .seed = m_first_seed,
                      .has_neighbours = m_neighbourhood.size() > 1};
    Diagnosis diagnosis{.test = {test.id, test.path()}};
    if (start.alone.runs == 1) {
      m_presumed_failure = start.alone.failures > 0;
    }
    diagnosis.finding = co_await find_cause(*this, start);
    if (std::exchange(m_must_start_over, false)) {
      start.alone = {};
      diagnosis.finding = co_await find_cause(*this, start);
      diagnosis.finding.runs = m_runs;
    }
    diagnosis.is_cut_short = is_over();
    diagnosis.failure = m_failure;
    for (const std::string& id : diagnosis.finding.culprits) {
      diagnosis.culprits.push_back({id, path_of(id)});
    }
    m_scope.observer.on_idle(*m_root);
    if (m_error.empty()) {
      m_scope.observer.on_diagnosis(diagnosis);
    }
    if (m_failure) {
      m_messages.push_back(fmt::format("{}: {}", test.label, diagnosis.message()));
    }
  }

  void note_neighbourhood() {
    const std::string ecosystem = project_of(m_test).value_or(ProjectName()).ecosystem;
    m_neighbourhood.clear();
    for (const LoadedProject& loaded : m_scope.projects) {
      if (loaded.project.name.ecosystem == ecosystem && !loaded.project.only_builds) {
        m_neighbourhood.push_back(loaded.id());
      }
    }
  }

  [[nodiscard]] Strings path_of(const std::string& id) const {
    for (const LoadedProject& loaded : m_scope.projects) {
      if (const Node* node = loaded.tree->find(id)) {
        return node->path();
      }
    }
    return {id};
  }

  WarmState& m_warm_state;
  const RunScope& m_scope;
  TrialLog m_log;
  Cancellation m_stop;
  std::string m_error;
  int m_first_seed;
  /// Of the last run of the selection.
  std::optional<int> m_seed;
  Strings m_messages;

  // Of the test in question.
  std::string m_test;
  const Node* m_root = nullptr;
  /// The roots of the projects of its ecosystem.
  Strings m_neighbourhood;
  std::optional<TestResult> m_failure;
  std::size_t m_runs = 0;
  /// How it ended in the run of the selection. To find it, that may have loaded or run others, so
  /// it only counts as a run alone if the first true ones agree.
  std::optional<bool> m_presumed_failure;
  bool m_must_start_over = false;
};

}  // namespace

Task<Result<RunOutcome>> hunt_flaky_tests(Duration budget, WarmState& warm_state,
                                          const RunScope& scope) {
  Hunt hunt(warm_state, scope);
  co_return co_await hunt.run(budget);
}

}  // namespace assay
