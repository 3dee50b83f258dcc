#include "engine/project_job.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "engine/plan_run.hpp"
#include "engine/share.hpp"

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

std::string why_unlisted(const Node& test) {
  return fmt::format(
      "the runner does not have this test: is it behind a condition, or is {} left out by the "
      "configuration?",
      test.location.file);
}

}  // namespace

bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks) {
  // Only where the sources show every test can a shard know that it has none.
  const auto is_own = [&](const Node* node) {
    return !loaded.share || !loaded.adapter->scan_is_complete() || loaded.share->has(*node);
  };
  if (const auto tests = runnable(picks.nodes, selection.purpose); !tests.empty()) {
    return std::ranges::any_of(tests, is_own, &Pick::node);
  }
  if (is_staged(selection.purpose)) {
    return selection.purpose == Purpose::bench && loaded.project.hides_benchmarks &&
           !selection.failed;
  }
  const bool is_selected_whole =
      !picks.nodes.empty() && picks.nodes.front().node == &loaded.tree->root();
  return loaded.project.has_tests &&
         (is_selected_whole || (!loaded.adapter->scan_is_complete() && !selection.failed)) &&
         is_own(&loaded.tree->root());
}

ProjectJob::ProjectJob(RunContext& context, LoadedProject& loaded, std::optional<Impact> impact)
    : m_context(context),
      m_loaded(loaded),
      m_selection(context.selection),
      m_settings(context.workspace.settings(*loaded.adapter)),
      m_reruns_failures(context.selection.failed),
      m_impact(std::move(impact)),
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
  if (m_impact) {
    append(m_selection.excluded, m_impact->spared);
  }
}

const Node* ProjectJob::child(const Node& parent, const Report& report) const {
  return m_loaded.tree->find(child_id(parent.id, report.key, report.occurrence));
}

std::string ProjectJob::state_folder() const {
  return project_state_folder(m_context.folders.state(), root().id);
}

Lease ProjectJob::show(std::string_view step) {
  m_context.observer.on_busy(root(), step);
  return {nullptr, [this](void*) { m_context.observer.on_idle(root()); }};
}

void ProjectJob::offer(const Offer& offer) {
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
  if (const auto& changes = m_context.git_changes; changes && !m_impact) {
    Impact impact;
    co_await offload(
        [&] { impact = assess(m_context.workspace, m_loaded, m_selection, *changes, inputs); });
    append(m_selection.excluded, impact.spared);
    m_is_needed = impact.takes_part();
    m_impact = std::move(impact);
  }
  co_return m_is_needed;
}

void ProjectJob::use_products(const std::vector<std::pair<const Node*, Hash>>& products) {
  Strings unchanged;
  bool has_any_changed = false;
  for (const auto& [test, product] : products) {
    m_recorder.use_product(*test, product);
    if (m_impact && m_impact->products.contains(test->id)) {
      const bool is_same = m_impact->products.at(test->id) == product;
      has_any_changed = has_any_changed || !is_same;
      unchanged.insert(unchanged.end(), is_same ? 1 : 0, test->id);
    }
  }
  // A source that went into no program may be one that tests read.
  if (m_impact && has_any_changed) {
    append(m_impact->spared, unchanged);
    append(m_selection.excluded, unchanged);
  }
}

void ProjectJob::explain(const Nodes& tests) {
  if (!m_impact) {
    return;
  }
  for (const Node* test : tests) {
    if (m_explained.insert(test).second) {
      const auto known = m_impact->chosen.find(test->id);
      m_context.observer.on_choice(*test,
                                   known == m_impact->chosen.end() ? Cause() : known->second);
    }
  }
}

bool ProjectJob::has_left_any() const {
  return has_spared() || (m_loaded.share && m_loaded.share->has_left_any());
}

Strings ProjectJob::concluded() const {
  Strings ids;
  std::ranges::transform(m_due, std::back_inserter(ids), &Node::id);
  return ids;
}

void ProjectJob::note_lost_coverage() {
  if (records_coverage() && !std::exchange(m_has_lost_coverage, true)) {
    warn(
        fmt::format("a test process of {} ended early, so its coverage is left out: mend the crash "
                    "or the hang, and run again",
                    project().label));
  }
}

void ProjectJob::discovered(const std::vector<Listing>& tests) {
  tree().confirm_only(root(), tests);
  save_tree();
  if (m_loaded.share && !adapter().scan_is_complete()) {
    m_loaded.share->deal(assay::runnable(select(m_context.selection, tree(), project().name).nodes));
  }
}

bool ProjectJob::is_in_share(const Node& test) const {
  return !m_loaded.share || m_loaded.share->has(test);
}

std::vector<Pick> ProjectJob::runnable(const std::vector<Pick>& picks) const {
  std::vector<Pick> tests = assay::runnable(picks, m_context.purpose());
  std::erase_if(tests, [&](const Pick& pick) { return !is_in_share(*pick.node); });
  return tests;
}

Nodes ProjectJob::preview() const {
  Nodes tests;
  std::ranges::transform(runnable(select(m_selection, tree(), project().name).nodes),
                         std::back_inserter(tests), &Pick::node);
  return tests;
}

Picks ProjectJob::pick_in(const Node& scope) {
  Picks found = select(m_selection, tree(), project().name, &scope);
  if (m_reruns_failures) {
    found.named.clear();
    found.matched_selectors.clear();
    for (Pick& pick : found.nodes) {
      pick.intent = Intent::matched;
    }
  }
  m_picked.insert(&scope);
  Picks& all = m_picks ? *m_picks : m_picks.emplace();
  std::ranges::copy(found.nodes, std::back_inserter(all.nodes));
  std::ranges::copy(found.named, std::back_inserter(all.named));
  std::ranges::copy(found.matched_selectors, std::back_inserter(all.matched_selectors));
  return found;
}

const Picks& ProjectJob::picks() {
  if (!m_picks) {
    owe(root());
  }
  return *m_picks;  // NOLINT(bugprone-unchecked-optional-access): `owe` has picked.
}

void ProjectJob::owe(const Node& scope) {
  for (const Node* above = &scope; above != nullptr; above = above->parent) {
    if (m_picked.contains(above)) {
      return;
    }
  }
  const Picks found = pick_in(scope);
  if (!only_discovers()) {
    std::ranges::transform(runnable(found.nodes), std::back_inserter(m_due), &Pick::node);
  }
}

bool ProjectJob::may_select(const Node& group) const {
  return assay::may_select(m_selection, *m_loaded.tree, project().name, group) &&
         (!m_loaded.share || m_loaded.share->reaches(group));
}

bool ProjectJob::may_match_names() const {
  if (!m_selection.grep ||
      !select({.grep = m_selection.grep}, tree(), project().name).nodes.empty()) {
    return true;
  }
  bool may = root().children.empty();
  for_each_node(root(), [&](const Node& node) {
    const bool is_unlisted_file =
        node.declaration != nullptr && node.kind == Kind::group && node.children.empty();
    may = may || is_unlisted_file ||
          (node.declaration != nullptr && !node.declaration->pattern.empty());
  });
  return may;
}

Nodes ProjectJob::selected(const std::function<std::string(const Node&)>& why_absent) {
  m_due.clear();
  return take_due(m_picked.contains(&root()) ? picks() : pick_in(root()), why_absent);
}

Nodes ProjectJob::selected_in(const Node& group) {
  const Picks found = pick_in(group);
  return only_discovers() ? Nodes() : take_due(found, why_unlisted);
}

void ProjectJob::leave_out_the_rest() {
  m_lists_as_it_goes = true;
  if (!m_picks) {
    m_picks.emplace();
  }
  if (!m_refusals.empty() || m_picked.contains(&root()) || m_context.is_stopping()) {
    return;
  }
  for (const Node* child : root().children) {
    if (!child->confirmed) {
      selected_in(*child);
    }
  }
}

void ProjectJob::cancel(const Node& group) {
  owe(group);
}

void ProjectJob::refuse(const Node& scope, std::string why) {
  if (m_context.is_stopping()) {
    cancel(scope);
    return;
  }
  if (!m_picks) {
    m_picks.emplace();
  }
  m_refusals.emplace_back(&scope, std::move(why));
}

Strings ProjectJob::refusals() const {
  Strings reasons;
  for (const auto& [scope, why] : m_refusals) {
    reasons.push_back(why);
  }
  return reasons;
}

void ProjectJob::publish_refusals() {
  for (const auto& [scope, why] : m_refusals) {
    const TestResult result = TestResult::errored(Reason::build, why);
    m_due.clear();
    owe(*scope);
    for (const Node* test : m_due.empty() ? Nodes{scope} : m_due) {
      publish(*test, result);
    }
  }
}

Nodes ProjectJob::take_due(const Picks& picks,
                           const std::function<std::string(const Node&)>& why_absent) {
  const auto absent = [&](const Node& test) {
    return TestResult::errored(Reason::not_run, why_absent(top_level_test(test)));
  };
  Nodes tests;
  for (const auto& [test, intent] : runnable(picks.nodes)) {
    if (top_level_test(*test).confirmed) {
      tests.push_back(test);
      if (intent == Intent::matched && !test->confirmed) {
        m_optional.insert(test);
      }
    } else if (intent == Intent::named) {
      publish(*test, absent(*test));
    } else if (intent == Intent::matched) {
      excuse(*test, absent(*test));
    } else if (m_absence.empty()) {
      m_absence = fmt::format("{}: {}", test->label, absent(*test).message);
    }
  }
  for (const Node* test : picks.named) {
    if (!top_level_test(*test).confirmed && is_in_share(*test)) {
      publish(*test, absent(*test));
    }
  }
  explain(tests);
  m_due.insert(m_due.end(), tests.begin(), tests.end());
  return tests;
}

void ProjectJob::fail(const Node& scope, const TestResult& result) {
  owe(scope);
  if (m_context.is_stopping()) {
    return;
  }
  Nodes tests = m_due;
  std::erase_if(tests, [&](const Node* test) { return !test->is_within(scope); });
  explain(tests);
  if (&scope == &root() && result.reason == Reason::build) {
    m_has_failed_to_build = true;
    if (has_spared()) {
      std::ranges::for_each(tests,
                            [&](const Node* test) { publish_with_known_children(*test, result); });
      fail_spared(result);
      return;
    }
  }
  const bool is_selected =
      !tests.empty() || std::ranges::any_of(picks().nodes, [&](const Pick& pick) {
        return scope.is_within(*pick.node) || pick.node->is_within(scope);
      });
  if (!is_selected) {
    warn(fmt::format("{} could not be searched for tests: {}", scope.label, result.message));
    excuse(scope, result);
    return;
  }
  // A build fails for each test. After a crash, the tests are bystanders.
  const bool blames_scope = result.reason == Reason::crash || result.reason == Reason::timeout;
  const TestResult bystander = TestResult::errored(Reason::not_run, result.message);
  for (const Node* test : tests) {
    publish_with_known_children(*test, blames_scope ? bystander : result);
  }
  if (blames_scope || tests.empty()) {
    publish(scope, result);
  }
}

/// They cannot run either, but keep their last results, so that mending the build does not rerun
/// them. The project remembers the error for them.
void ProjectJob::fail_spared(const TestResult& result) {
  for (const Pick& pick : runnable(select(m_context.selection, tree(), project().name).nodes)) {
    tell(*pick.node, result, false);
  }
  remember(root(), result);
  m_tallies.add(root(), result);
}

void ProjectJob::publish_with_known_children(const Node& test, const TestResult& result) {
  for (const Node* child : test.children) {
    if (child->confirmed) {
      publish_with_known_children(*child, result);
    }
  }
  publish(test, result);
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

Task<> ProjectJob::run(Runner& runner, const Plan& plan) {
  const ResultSink sink = std::bind_front(&ProjectJob::publish, this);
  co_await m_recorder.prepare();
  co_await run(runner, plan, sink);
}

Task<> ProjectJob::run(Runner& runner, const Plan& plan, const ResultSink& sink) {
  Claim claim{.expected = expected_duration(plan.tests),
              .slots = plan.exclusive ? m_context.parallelism() : plan.slots};
  for (const std::string& lock : plan.locks) {
    claim.locks.push_back(child_id(root().id, lock, 1));
  }
  const Lease slots = co_await m_context.test_slots.reserve(std::move(claim));
  PlanRun run(*this, runner, plan, sink);
  co_await run.run();
  save_tree();
  if (auto recipe = runner.recipe()) {
    co_await m_context.owner.sessions.rest(std::move(recipe));
  }
}

std::optional<Verdict> ProjectJob::verdict_of(const Node& test) const {
  return m_tallies.verdict_of(test);
}

void ProjectJob::publish(const Node& node, TestResult result) {
  const bool is_lasting = !result.cancelled;
  tell(node, std::move(result), is_lasting);
}

void ProjectJob::tell(const Node& node, TestResult result, bool is_lasting) {
  if (verdict_of(node) ||
      (m_context.options.is_watching && m_context.supervisor.is_stopping(true))) {
    return;
  }
  if (result.location.file.empty()) {
    result.location = node.location;
  }
  const bool counted = m_tallies.add(node, result);
  if (counted) {
    m_context.summary.add(result);
  }
  if (is_lasting) {
    remember(node, result);
  }
  m_context.observer.on_result(node, result, counted);
  if (is_bad(result.verdict) && m_context.options.fail_fast) {
    m_context.supervisor.stop(Supervisor::Stop::all_but_clean_up);
  }
}

void ProjectJob::remember(const Node& node, const TestResult& result) {
  // Only a run of tests leaves a footprint.
  const Hash footprint = is_staged(m_context.purpose()) ? k_no_hash : m_recorder.key();
  tree().set_result(node, {.verdict = result.verdict,
                           .reason = result.reason,
                           .flaky = result.flaky,
                           .partial = result.partial,
                           .duration = result.duration,
                           .inputs = m_inputs,
                           .footprint = footprint});
  m_recorder.note_result(node, result);
  save_tree();
  m_context.workspace.store().put_result(node.id, result, m_inputs, footprint);
  clear_earlier_errors(node.parent);
}

/// A group's own error is out of date once something in it has a newer result.
void ProjectJob::clear_earlier_errors(const Node* group) {
  for (; group != nullptr; group = group->parent) {
    if (group->kind == Kind::group && group->last && !verdict_of(*group)) {
      Tree::clear_result(*group);
      m_context.workspace.store().remove_result(group->id);
    }
  }
}

void ProjectJob::save_tree() {
  m_context.workspace.store().put_changes(root().id, tree().take_changes());
}

void ProjectJob::withdraw(const Nodes& tests) {
  m_optional.insert(tests.begin(), tests.end());
  const std::unordered_set<const Node*> gone(tests.begin(), tests.end());
  std::unordered_set<const Node*> parents;
  for (const Node* test : tests) {
    if (parents.insert(test->parent).second) {
      tree().retract_children(*test->parent,
                              [&](const Node& child) { return gone.contains(&child); });
    }
  }
}

void ProjectJob::excuse(const Node& node, TestResult result) {
  m_excused.emplace_back(&node, std::move(result));
}

void ProjectJob::publish_excused() {
  for (auto& [node, result] : m_excused) {
    publish(*node, std::move(result));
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

void ProjectJob::name_host(const Node& group, const HostFacts& host) {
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
  if (m_loaded.share && m_context.is_stopping()) {
    m_loaded.share->note_early_end();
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
  const bool is_whole = m_selection.excluded.empty() && !m_loaded.share && !m_context.is_stopping() &&
                        m_context.selects_whole(is_absolute(project().manifest)
                                                    ? "."
                                                    : std::string(parent_of(project().manifest)));
  const Strings warnings = co_await m_recorder.finish(is_whole, m_context.is_stopping());
  for (const std::string& warning : m_context.is_stopping() ? Strings() : warnings) {
    warn(warning);
  }
}

}  // namespace assay
