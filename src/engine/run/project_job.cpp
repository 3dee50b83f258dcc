#include "engine/run/project_job.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "engine/ci/shard_assignment.hpp"
#include "engine/execute/unit_executor.hpp"

namespace assay {
namespace {

Hash identity_of(const BuildRecord& build) {
  return Hasher().add(encode(build.inputs)).add(build.recipe).add(build.notes).value();
}

bool is_to_record(RunContext& context, const LoadedProject& loaded) {
  const RunOptions& options = context.options;
  return !options.debugging && !options.only_discover &&
         (options.records_coverage ||
          ((options.affected || options.is_watching) &&
           context.workspace.store().has_per_test_recordings(loaded.id())));
}

}  // namespace

ProjectJob::ProjectJob(RunContext& context, LoadedProject& loaded,
                       std::optional<AffectedTests> affected_tests)
    : m_context(context),
      m_loaded(loaded),
      m_selection(context.selection),
      m_settings(context.workspace.settings(*loaded.adapter)),
      m_reruns_failures(context.selection.failed),
      m_affected_tests(std::move(affected_tests)),
      m_recorder(context.workspace, loaded, is_to_record(context, loaded)) {
  if (const auto given = context.options.settings.find(adapter().name());
      given != context.options.settings.end()) {
    m_settings.take(given->second);
  }
  // Discovery replaces provisional nodes, and their results with them. Their ids still work.
  if (m_reruns_failures) {
    m_selection = {.purpose = context.purpose()};
    for (const Pick& pick : select(context.selection, tree(), project().name).nodes) {
      m_selection.selectors.push_back({.text = pick.node->id});
    }
  }
  if (m_affected_tests) {
    append(m_selection.excluded, m_affected_tests->spared);
  }
}

const Node* ProjectJob::child(const Node& parent, const NodeInfo& report) const {
  return m_loaded.tree->find(child_id(parent.id, report.key, report.occurrence));
}

std::string ProjectJob::state_folder() const {
  return m_context.folders.project_state(root().id);
}

std::string ProjectJob::cache_folder() const {
  return m_context.folders.project_cache(root().id);
}

Lease ProjectJob::show(std::string_view step) {
  m_context.observer.on_busy(root(), step);
  return {nullptr, [this](void*) { m_context.observer.on_idle(root()); }};
}

void ProjectJob::offer(const SuggestedFix& offer) {
  const std::string made = join_path(m_context.folders.state(), "hints");
  const std::string mark = join_path(made, to_hex(Hasher().add(offer.action).value()));
  if (!offer.is_hint || (make_folders(made) && write_new_file(mark, ""))) {
    m_context.observer.on_offer(offer);
  }
}

Task<std::optional<BuildRecord>> ProjectJob::last_build() {
  std::optional<BuildRecord> build;
  Store& store = m_context.workspace.store();
  co_await offload([&] { build = store.build(root().id); });
  if (build) {
    m_stored_build = identity_of(*build);
  }
  co_return build;
}

void ProjectJob::use_build(const BuildRecord& build) {
  m_inputs = build.inputs.digest();
  m_recorder.use_inputs(build.inputs);
  if (m_stored_build != identity_of(build)) {
    m_context.workspace.store().put_build(root().id, build);
  }
}

Task<bool> ProjectJob::is_needed(const InputRecord& inputs) {
  if (const auto& changes = m_context.git_changes; changes && !m_affected_tests) {
    AffectedTests affected_tests;
    co_await offload([&] {
      affected_tests = assess(m_context.workspace, m_loaded, m_selection, *changes, inputs);
    });
    append(m_selection.excluded, affected_tests.spared);
    m_is_needed = affected_tests.takes_part();
    m_affected_tests = std::move(affected_tests);
  }
  co_return m_is_needed;
}

void ProjectJob::use_products(const std::vector<std::pair<const Node*, Hash>>& products) {
  Strings unchanged;
  bool has_any_changed = false;
  for (const auto& [test, product] : products) {
    m_recorder.use_product(*test, product);
    if (m_affected_tests && m_affected_tests->products.contains(test->id)) {
      const bool is_same = m_affected_tests->products.at(test->id) == product;
      has_any_changed = has_any_changed || !is_same;
      unchanged.insert(unchanged.end(), is_same ? 1 : 0, test->id);
    }
  }
  // A source that went into no program may be one that tests read.
  if (m_affected_tests && has_any_changed) {
    append(m_affected_tests->spared, unchanged);
    append(m_selection.excluded, unchanged);
  }
}

void ProjectJob::note_lost_coverage() {
  if (records_coverage() && !std::exchange(m_has_lost_coverage, true)) {
    warn(
        fmt::format("a test process of {} ended early, so its coverage is left out: mend the crash "
                    "or the hang, and run again",
                    project().label));
  }
}

void ProjectJob::enlist(std::shared_ptr<Runner> runner, const Nodes& benchmarks) {
  for (const Node* benchmark : benchmarks) {
    const Node* function = &top_level_test(*benchmark);
    if (m_benchmarks.empty() || m_benchmarks.back().function != function) {
      m_benchmarks.push_back({this, runner, function});
    }
    m_benchmarks.back().benchmarks.push_back(benchmark);
  }
}

Task<> ProjectJob::run(Runner& runner, const TestUnit& unit) {
  const ResultSink sink = std::bind_front(&ProjectJob::publish, this);
  co_await m_recorder.prepare();
  co_await run(runner, unit, sink);
}

Task<> ProjectJob::run(Runner& runner, const TestUnit& unit, const ResultSink& sink) {
  Claim claim{.expected = expected_duration(unit.tests),
              .slots = unit.exclusive ? m_context.parallelism() : unit.slots};
  for (const std::string& lock : unit.locks) {
    claim.locks.push_back(child_id(root().id, lock, 1));
  }
  const Lease slots = co_await m_context.test_slots.reserve(std::move(claim));
  UnitExecutor run(*this, runner, unit, sink);
  co_await run.run();
  save_tree();
  if (auto recipe = runner.recipe()) {
    co_await m_context.warm_state.sessions.release_unused(std::move(recipe));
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

void ProjectJob::name_host(const Node& group, const EditorVersion& host) {
  if (m_hosted.insert(&group).second) {
    m_context.observer.on_host(group, host);
  }
}

TestResult ProjectJob::cancellation() const {
  if (m_context.purpose() == Purpose::fuzz) {
    return {.verdict = Verdict::skipped, .cancelled = true, .message = "the search was stopped"};
  }
  TestResult result = TestResult::errored(
      Reason::not_run, m_context.supervisor.is_stopping(true)
                           ? "the run was interrupted"
                           : "the run stopped at its first failure (--fail-fast)");
  result.cancelled = true;
  return result;
}

Task<> ProjectJob::finish() {
  for (const auto& [test, process] : m_services) {
    const Strings strays = co_await process->finish();
    warn_of_strays(*test, strays);
  }
  m_services.clear();
  if (m_loaded.shard_assignment && m_context.is_stopping()) {
    m_loaded.shard_assignment->note_early_end();
  }
  if (!m_is_needed) {
    co_return;
  }
  if (!only_discovers()) {
    picks();
    const TestResult silence = m_context.is_stopping()
                                   ? cancellation()
                                   : TestResult::errored(Reason::not_run, "no runner reported it");
    for (const Node* test : m_due) {
      if (!is_optional(*test)) {
        publish(*test, silence);
      }
    }
  }
  if (!m_context.is_stopping()) {
    clear_earlier_errors(&root());
  }
  if (m_lists_as_it_goes && m_refusals.empty()) {
    tree().prune(root());
    save_tree();
  }
  if (only_discovers() || is_staged(m_context.purpose())) {
    save_tree();
    m_context.workspace.store().drop_unused_records(root().id);
    co_return;
  }
  const bool is_whole =
      m_selection.excluded.empty() && !m_loaded.shard_assignment && !m_context.is_stopping() &&
      m_context.selects_whole(
          is_absolute(project().manifest) ? "." : std::string(parent_of(project().manifest)));
  const Strings warnings = co_await m_recorder.finish(is_whole, m_context.is_stopping());
  for (const std::string& warning : m_context.is_stopping() ? Strings() : warnings) {
    warn(warning);
  }
}

}  // namespace assay
