#include "engine/run/project_job.hpp"

#include "base/fs/paths.hpp"
#include "engine/affected/assessment.hpp"
#include "engine/ci/shard_assignment.hpp"
#include "engine/record/build_access.hpp"

namespace assay {
namespace {

Hash identity_of(const BuildRecord& build) {
  return Hasher()
      .add(encode(build.inputs))
      .add(build.recipe)
      .add(build.notes)
      .add(build.access ? encode(*build.access) : "")
      .value();
}

ProjectContext::Facts facts_of(RunContext& context, const LoadedProject& loaded) {
  const RunOptions& options = context.options;
  const bool can_record = !options.debugging && !options.only_discover;
  const bool is_per_test =
      can_record && (options.records_per_test ||
                     ((options.affected || options.is_watching) &&
                      context.workspace.store().has_per_test_recordings(loaded.id())));
  return {.project = loaded.project,
          .root = loaded.tree->root(),
          .settings = context.workspace.settings(*loaded.ecosystem, options),
          .records_coverage = is_per_test || (can_record && options.records_coverage),
          .records_per_test = is_per_test,
          .run_has_focus = context.focused.contains(loaded.ecosystem)};
}

RunEvidence evidence_for(const RunContext& context, const Ecosystem& ecosystem,
                         bool records_coverage) {
  const SourceRules& rules = *ecosystem.source_rules;
  return {.rules = &rules,
          .keeps_processes = rules.loads_sources_late() && context.warm_state.sessions.stays_warm(),
          .records_coverage = records_coverage,
          .settings = settings_digest(context.workspace, ecosystem, context.options)};
}

}  // namespace

ProjectJob::ProjectJob(RunContext& context, LoadedProject& loaded,
                       std::optional<AffectedTests> affected)
    : ProjectContext(context, facts_of(context, loaded)),
      m_context(context),
      m_loaded(loaded),
      m_recorder(context.survey, context.access, loaded,
                 evidence_for(context, *loaded.ecosystem, records_coverage())),
      m_results(context, *loaded.tree, m_recorder,
                settings_digest(context.workspace, *loaded.ecosystem, context.options)),
      m_due(context, loaded, m_results, std::move(affected)) {}

std::string ProjectJob::state_folder() const {
  return m_context.folders.project_state(root().id);
}

std::string ProjectJob::cache_folder() const {
  return m_context.folders.project_cache(root().id);
}

Risk ProjectJob::risk_of(const Nodes& tests) const {
  if (std::ranges::any_of(tests, holds_failure)) {
    return Risk::failed_last_time;
  }
  return m_is_edited ? Risk::edited : Risk::usual;
}

Lease ProjectJob::show(std::string_view step) {
  RunObserver& observer = m_context.observer;
  observer.on_busy(root(), step);
  return {nullptr, [&observer, &node = root()](void*) { observer.on_idle(node); }};
}

void ProjectJob::warn(std::string_view message) {
  if (m_warnings.emplace(message).second) {
    m_context.observer.on_warning(message);
  }
}

void ProjectJob::note_flips() {
  if (m_results.flips().empty()) {
    return;
  }
  for (const Node* test :
       unaffected_among(m_context.survey, m_loaded, m_context.options, m_results.flips())) {
    m_context.workspace.store().note_flip(test->id);
  }
}

void ProjectJob::offer(const SuggestedFix& fix) {
  const std::string made = join_path(m_context.folders.state(), "hints");
  const std::string mark = join_path(made, to_hex(Hasher().add(fix.action).value()));
  if (!fix.is_hint || (make_folders(made) && write_new_file(mark, ""))) {
    m_context.observer.on_offer(fix);
  }
}

Task<BuildRecord> ProjectJob::last_build() {
  std::optional<BuildRecord> build;
  Store& store = m_context.workspace.store();
  co_await offload([&] { build = store.build(root().id); });
  if (build) {
    m_stored_build = identity_of(*build);
  }
  co_return std::move(build).value_or(BuildRecord());
}

Task<bool> ProjectJob::is_needed(const InputRecord& inputs) {
  if (m_is_needed) {
    m_is_needed = co_await m_due.is_needed(inputs);
  }
  co_return m_is_needed;
}

void ProjectJob::use_build(const Built& built) {
  const BuildRecord& build = built.record;
  m_results.use_inputs(build.inputs.digest());
  m_recorder.use_build(build, built.outputs);
  if (m_stored_build != identity_of(build)) {
    m_context.workspace.store().put_build(root().id, build);
    m_stored_build = identity_of(build);
  }
  m_late_build.record = built.record_late_build;
  m_late_build.earlier = build.access;
}

Task<> ProjectJob::observe_late_build() {
  if (m_late_build.record && !is_observing_late_build()) {
    m_late_build.observed = co_await m_context.access.observe_build(m_late_build.spans);
  }
}

Task<> ProjectJob::take_late_build() {
  if (!is_observing_late_build()) {
    co_return;
  }
  Built built;
  built.record = co_await m_late_build.record();
  m_late_build.observed.reset();
  co_await offload([&] {
    built.record.access =
        access_of_build(m_context.access, m_context.survey, m_late_build.spans,
                        *ecosystem().source_rules, built.record.inputs, m_late_build.earlier);
  });
  use_build(built);
  co_await m_recorder.prepare_again();
}

void ProjectJob::defer(const TestUnit& unit, Lease programs) {
  m_programs = std::move(programs);
  for (const Node* test : unit.tests) {
    if (unit.fuzzer) {
      m_fuzz_targets.push_back({unit.fuzzer, test});
      continue;
    }
    const Node* function = &top_level_test(*test);
    if (m_benchmarks.empty() || m_benchmarks.back().function != function) {
      m_benchmarks.push_back({this,
                              function,
                              {.group = function->parent,
                               .runner = unit.runner,
                               .command = unit.command,
                               .exclusive = true}});
    }
    m_benchmarks.back().unit.tests.push_back(test);
  }
}

void ProjectJob::keep_services(const Node& test, std::shared_ptr<Process> process) {
  m_context.supervisor.spare(*process);
  m_services.emplace_back(&test, std::move(process));
}

void ProjectJob::warn_of_strays(const Node& owner, const Strings& strays) {
  if (!strays.empty()) {
    warn(fmt::format("{} left a process running, which assay ended: {}", join(owner.path(), " > "),
                     join(strays, ", ")));
  }
}

void ProjectJob::note_lost_coverage() {
  if (records_coverage()) {
    warn(
        fmt::format("a test process of {} ended early, so its coverage is left out: mend the crash "
                    "or the hang, and run again",
                    project().label));
  }
}

void ProjectJob::record_editor(const Node& group, const EditorVersion& host) {
  if (m_hosted.insert(&group).second) {
    m_context.observer.on_host(group, host);
  }
}

Task<> ProjectJob::finish() {
  m_late_build.observed.reset();
  for (const auto& [test, process] : m_services) {
    const Strings strays = co_await process->finish();
    warn_of_strays(*test, strays);
  }
  m_services.clear();
  if (m_loaded.shard_assignment && m_context.is_stopping()) {
    m_loaded.shard_assignment->note_early_end();
  }
  if (!m_is_needed) {
    // Its selectors have matched all the same.
    m_due.mark_due(root());
    co_return;
  }
  m_due.sweep(m_context.is_stopping()
                  ? m_context.cancellation()
                  : TestResult::errored(Reason::not_run, "no runner reported it"));
  if (!m_context.is_stopping()) {
    m_results.clear_earlier_errors(&root());
  }
  if (only_discovers() || is_staged(m_context.purpose()) || m_context.options.is_trial) {
    m_results.save_tree();
    m_context.workspace.store().drop_unused_records(root().id);
    co_return;
  }
  const std::string& manifest = project().manifest;
  const bool is_whole =
      !m_due.has_exclusions() && !m_loaded.shard_assignment && !m_context.is_stopping() &&
      m_context.selects_whole(is_absolute(manifest) ? "." : std::string(parent_of(manifest)));
  co_await m_recorder.prepare();
  m_recorder.end(is_whole);
}

}  // namespace assay
