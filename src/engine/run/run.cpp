#include "engine/run/run.hpp"

#include <algorithm>
#include <set>

#include "base/async/parallel.hpp"
#include "engine/affected/assessment.hpp"
#include "engine/affected/coverage_reader.hpp"
#include "engine/bench/bench_stage.hpp"
#include "engine/ci/shard_assignment.hpp"
#include "engine/fuzz/fuzz_stage.hpp"
#include "engine/run/option_checks.hpp"
#include "engine/run/participation.hpp"
#include "engine/workspace/left_out_search.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

/// An error if nothing has run because projects were refused.
Result<> settle_refusals(RunContext& context, Jobs& jobs) {
  Strings reasons;
  for (ProjectJob& job : jobs) {
    std::ranges::copy_if(
        job.due().refusals(), std::back_inserter(reasons),
        [&](const std::string& why) { return std::ranges::count(reasons, why) == 0; });
  }
  if (!reasons.empty() && context.summary.total() == 0) {
    return fail("{}", join(reasons, "\n"));
  }
  for (ProjectJob& job : jobs) {
    job.due().publish_refusals();
  }
  return {};
}

Selection with_search(const RunScope& scope) {
  Selection selection = scope.selection;
  if (selection.grep && selection.purpose == Purpose::test) {
    std::vector<const Tree*> trees;
    trees.reserve(scope.projects.size());
    for (const LoadedProject& loaded : scope.projects) {
      trees.push_back(loaded.tree.get());
    }
    selection.search.emplace(*selection.grep, trees);
  }
  return selection;
}

bool is_last_failure(const AffectedReason& cause) {
  return cause.type == AffectedReason::Type::failed;
}

class Run {
 public:
  Run(WarmState& warm_state, const RunScope& scope)
      : m_warm_state(warm_state),
        m_scope(scope),
        m_selection(with_search(scope)),
        m_options(scope.options) {}

  Task<Result<RunOutcome>> carry_out() {
    const auto start = Clock::now();
    m_outcome.has_projects = !m_scope.projects.empty();
    choose_projects();
    if (const auto& affected = m_options.affected; affected && affected->since.empty()) {
      bool has_change = false;
      co_await offload([&] { has_change = assess_parts(); });
      if (affected->needs_change && (!has_change || m_scope.cancellation.is_requested())) {
        co_return RunOutcome{.has_begun = false};
      }
    }
    std::set<const Ecosystem*> ecosystems;
    for (const Part& part : m_parts) {
      ecosystems.insert(part.project->ecosystem);
    }
    Result<> done = check_arguments(m_options, ecosystems)
                        .and_then([this] { return check_tools(); })
                        .and_then([this] { return prepare_baselines(); });
    if (done) {
      m_scope.observer.on_begin();
      for (const std::string& warning : idle_options(m_options, ecosystems)) {
        m_scope.observer.on_warning(warning);
      }
      done = co_await run_parts();
    }
    if (!done) {
      m_scope.observer.on_abandon();
      co_return fail(done.error());
    }
    m_outcome.unmatched = m_selection.unmatched(m_matched);
    for (const LoadedProject& loaded : m_scope.projects) {
      if (loaded.shard_assignment && !m_outcome.has_mismatch()) {
        loaded.shard_assignment->note_match();
      }
    }
    co_await conclude();
    const Result<> saved = save_baselines();
    m_outcome.summary.duration = Clock::now() - start;
    if (m_options.shuffle) {
      m_outcome.summary.seed = m_options.shuffle->seed;
    }
    if (m_options.is_watching && m_outcome.interrupted) {
      m_scope.observer.on_abandon();
    } else {
      m_scope.observer.on_summary(m_outcome.summary);
    }
    co_return saved.map([this] { return m_outcome; });
  }

 private:
  struct Part {
    LoadedProject* project = nullptr;
    std::vector<std::size_t> matched_selectors;
    std::optional<AffectedTests> affected_tests;
  };

  void choose_projects() {
    const Selection& selection = m_selection;
    for (LoadedProject& loaded : m_scope.projects) {
      const Picks picks = select(selection, *loaded.tree, loaded.project.name);
      const bool is_in = takes_part(loaded, selection, picks);
      if (is_in) {
        m_parts.push_back({&loaded, picks.matched_selectors});
      }
      if (selects_focus(picks, selection.purpose)) {
        m_focused.insert(loaded.ecosystem);
      }
      m_outcome.has_spared = m_outcome.has_spared ||
                             (loaded.shard_assignment && loaded.shard_assignment->has_left_any());
      // What a job's selectors match is only known after its discovery, of which a shard has a
      // part.
      if (!is_in || selection.failed || loaded.shard_assignment) {
        m_matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
      }
    }
  }

  /// Leaves out the projects that nothing affects. Returns whether anything has changed.
  bool assess_parts() {
    Workspace& workspace = m_scope.workspace;
    // Projects share most of their inputs, and threads that start together would each survey those.
    if (const auto build = m_parts.empty()
                               ? std::nullopt
                               : workspace.store().build(m_parts.front().project->id())) {
      m_survey.hasher().survey_ahead(build->inputs);
    }
    parallel_for(m_parts.size(), [&](std::size_t index) {
      m_parts[index].affected_tests =
          assess(m_survey, *m_parts[index].project, m_selection, m_options);
    });
    // Sources that no test depends on count in the totals too, and any one project of a manifest
    // measures them.
    std::set<std::string> manifests;
    for (Part& part : m_parts) {
      if (m_options.records_coverage && part.affected_tests &&
          manifests.insert(part.project->project.manifest).second) {
        part.affected_tests->needs_build = true;
      }
    }
    bool has_change = false;
    std::erase_if(m_parts, [&](const Part& part) {
      has_change = has_change || part.affected_tests->has_change;
      m_outcome.has_spared = m_outcome.has_spared || !part.affected_tests->spared.empty();
      if (!part.affected_tests->takes_part()) {
        m_matched.insert(part.matched_selectors.begin(), part.matched_selectors.end());
      }
      return !part.affected_tests->takes_part();
    });
    return has_change;
  }

  /// An error if every project that takes part lacks a tool.
  [[nodiscard]] Result<> check_tools() const {
    std::set<const Ecosystem*> checked;
    Strings problems;
    for (const Part& part : m_parts) {
      if (checked.insert(part.project->ecosystem).second) {
        const auto tools =
            part.project->ecosystem->build_system->tools(m_scope.workspace.environment());
        if (tools) {
          return {};
        }
        problems.push_back(tools.error().message);
      }
    }
    return problems.empty() ? Result<>() : fail("{}", join(problems, "\n"));
  }

  Result<> prepare_baselines() {
    Result<> prepared;
    for (const Part& part : m_parts) {
      if (prepared && m_selection.purpose == Purpose::bench) {
        prepared = m_baselines.prepare(*part.project);
      }
    }
    return prepared;
  }

  Result<> save_baselines() {
    const Summary& summary = m_outcome.summary;
    if (m_options.bench.save && (m_outcome.interrupted || summary.failed + summary.errored > 0)) {
      m_scope.observer.on_warning("nothing is saved, as not every benchmark was measured");
      return {};
    }
    return m_baselines.save(m_selection.is_whole(), m_outcome.breach.has_value());
  }

  Task<Result<>> run_stage(RunContext& context, Jobs& jobs) {
    Result<> done;
    if (context.purpose() == Purpose::fuzz) {
      co_await run_fuzz_stage(context, jobs);
    } else {
      BenchStage stage(context, m_baselines);
      done = co_await stage.run(jobs);
      m_outcome.breach = stage.breach();
    }
    if (done || context.is_stopping()) {
      co_await finish_jobs(jobs);
    }
    co_return done;
  }

  Task<Result<>> run_parts() {
    if (m_parts.empty()) {
      co_return Result<>();
    }
    Workspace& workspace = m_scope.workspace;
    const auto folders = RunFolders::make(workspace.state(), workspace.environment());
    if (!folders) {
      co_return fail(folders.error());
    }
    RunContext context(m_survey, m_warm_state, m_selection, m_options, **folders, m_scope.observer);
    context.focused = m_focused;
    const Cancellation::Watch watch(m_scope.cancellation,
                                    [&] { context.supervisor.stop(Supervisor::Stop::all); });
    const Ticker ticker(std::chrono::milliseconds(100), [&] { context.observer.on_tick(); });
    co_await context.keep_benchmarks_out();
    Result<> done = co_await context.read_changes();
    Jobs jobs;
    if (done) {
      co_await run_failures(context, jobs);
      Jobs rest;
      for (Part& part : m_parts) {
        rest.emplace_back(context, *part.project, std::move(part.affected_tests));
      }
      co_await run_jobs(context, rest);
      if (is_staged(context.purpose())) {
        done = co_await run_stage(context, rest);
      }
      co_await save_records(context, jobs, rest);
      done = done.and_then([&] { return settle_refusals(context, rest); }).and_then([&] {
        return settle_refusals(context, jobs);
      });
      take_stock(context, rest);
      take_stock(context, jobs);
    }
    m_outcome.summary = context.summary;
    if (m_options.fails_on_flaky && context.unexcused_flakes > 0) {
      m_outcome.breach = fmt::format("{} passed only on a retry, which --fail-on-flaky forbids",
                                     count_of(context.unexcused_flakes, "test"));
    }
    m_outcome.interrupted = context.supervisor.is_stopping(true);
    co_return m_outcome.interrupted ? Result<>() : done;
  }

  /// If they are to go first and there is more to run. The parts keep what is left.
  Task<> run_failures(RunContext& context, Jobs& jobs) {
    std::size_t failures = 0;
    std::size_t all = 0;
    for (const Part& part : m_parts) {
      for (const auto& [id, cause] : part.affected_tests.value_or(AffectedTests()).chosen) {
        failures += is_last_failure(cause) ? 1 : 0;
        ++all;
      }
    }
    if (!m_options.affected.value_or(Affected()).runs_failures_first || failures == 0 ||
        failures == all) {
      co_return;
    }
    std::vector<Part> rest;
    std::vector<Part> halves;
    for (Part& part : m_parts) {
      const AffectedTests affected_tests = part.affected_tests.value_or(AffectedTests());
      AffectedTests first = narrowed(affected_tests, *part.project->tree, is_last_failure);
      first.pending.clear();
      if (first.chosen.empty()) {
        rest.push_back(std::move(part));
      } else {
        part.affected_tests =
            narrowed(affected_tests, *part.project->tree, std::not_fn(is_last_failure));
        jobs.emplace_back(context, *part.project, std::move(first));
        halves.push_back(std::move(part));
      }
    }
    co_await run_jobs(context, jobs);
    for (std::size_t index = 0; index < halves.size(); ++index) {
      if (auto& affected_tests = halves[index].affected_tests;
          affected_tests && (!affected_tests->chosen.empty() || !affected_tests->pending.empty()) &&
          !jobs[index].due().has_failed_to_build()) {
        append(affected_tests->spared, jobs[index].due().ids());
        rest.push_back(std::move(halves[index]));
      }
    }
    m_parts = std::move(rest);
  }

  /// After the last test of all, so that reading their files does not count as a test's doing.
  Task<> save_records(RunContext& context, Jobs& first, Jobs& rest) {
    Workspace& workspace = m_scope.workspace;
    const bool is_stopping = context.is_stopping();
    Strings warnings;
    co_await offload([&] {
      if (const auto problem = context.access.stop(is_stopping)) {
        warnings.push_back(fmt::format(
            "this run has no record of the files that tests opened, so any change affects them: {}",
            problem->message));
      }
      InputHasher hasher(workspace.root(), workspace.state_folder());
      for (Jobs* jobs : {&first, &rest}) {
        for (ProjectJob& job : *jobs) {
          job.note_flips();
          m_recorded.insert(job.recorder().key());
          if (auto warning = job.recorder().save(hasher)) {
            warnings.push_back(std::move(*warning));
          }
        }
      }
      for (const FileSurvey::List* list : {&m_survey.names(), &m_survey.variables()}) {
        workspace.store().put_list(list->digest, list->items);
      }
    });
    for (const std::string& warning : is_stopping ? Strings() : warnings) {
      m_scope.observer.on_warning(warning);
    }
  }

  void take_stock(const RunContext& context, Jobs& jobs) {
    m_outcome.has_spared = m_outcome.has_spared ||
                           std::ranges::any_of(jobs, &DueTests::has_left_any, &ProjectJob::due);
    const bool has_any_run = context.summary.total() > 0 || m_outcome.has_spared;
    for (ProjectJob& job : jobs) {
      job.results().settle_deferred_errors(has_any_run);
      m_matched.insert(job.due().picks().matched_selectors.begin(),
                       job.due().picks().matched_selectors.end());
      m_outcome.absence = m_outcome.absence.empty() ? job.due().absence() : m_outcome.absence;
      m_measured.insert(job.recorder().measured().begin(), job.recorder().measured().end());
    }
  }

  Task<> conclude() {
    Workspace& workspace = m_scope.workspace;
    const bool shows_coverage = m_options.records_coverage && !m_outcome.interrupted &&
                                (m_outcome.summary.total() > 0 || m_outcome.has_spared);
    Strings warnings;
    CoverageReport report;
    co_await offload([&] {
      warnings = workspace.flush();
      if (m_selection.purpose == Purpose::test && !m_options.only_discover && !m_options.is_trial) {
        m_outcome.summary.left_out = find_left_out(workspace, m_selection, m_scope.projects);
        if (!m_outcome.interrupted && !m_outcome.has_spared) {
          append(warnings,
                 idle_quarantine(workspace.config().quarantine, m_selection, m_scope.projects));
        }
      }
      CoverageQuery query{.just_recorded = m_recorded};
      if (!m_selection.selectors.empty() && !m_outcome.has_spared) {
        query.wants_file = [&](const std::string& file) { return m_measured.contains(file); };
      }
      report = shows_coverage ? read_coverage(workspace, query) : CoverageReport();
    });
    for (const std::string& warning : warnings) {
      m_scope.observer.on_warning(warning);
    }
    if (shows_coverage) {
      m_scope.observer.on_coverage(report);
      if (auto shortfall = shortfall_of(
              report,
              m_options.min_coverage.value_or(workspace.config().min_coverage_of(m_selection)))) {
        m_outcome.breach = std::move(shortfall);
      }
    }
  }

  WarmState& m_warm_state;
  const RunScope& m_scope;
  const Selection m_selection;
  const RunOptions& m_options;
  Baselines m_baselines{m_scope.workspace, m_options.bench, m_scope.observer};
  FileSurvey m_survey{m_scope.workspace};
  std::vector<Part> m_parts;
  std::set<const Ecosystem*> m_focused;
  std::set<std::size_t> m_matched;
  std::set<std::string> m_measured;
  std::set<Hash> m_recorded;
  RunOutcome m_outcome;
};

}  // namespace

Task<Result<RunOutcome>> run_tests(WarmState& warm_state, const RunScope& scope) {
  Run run(warm_state, scope);
  co_return co_await run.carry_out();
}

}  // namespace assay
