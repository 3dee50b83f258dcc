#include "engine/project_job.hpp"

#include <algorithm>

#include "engine/plan_run.hpp"

namespace assay {
namespace {

Hash identity_of(const BuildRecord& build) {
  return Hasher().add(encode(build.inputs)).add(build.recipe).add(build.notes).value();
}

/// The ancestor, or the test itself, that its runner lists.
const Node& top_level_test(const Node& test) {
  return test.parent->kind == Kind::group ? test : top_level_test(*test.parent);
}

}  // namespace

ProjectJob::ProjectJob(RunContext& context, LoadedProject& loaded, const Selection& selection)
    : m_context(context),
      m_loaded(loaded),
      m_selection(selection),
      m_reruns_failures(selection.failed) {
  // Discovery replaces provisional nodes, and their results with them. Their ids still work.
  if (m_reruns_failures) {
    m_selection = {.leaves_out_benchmarks = true};
    for (const Pick& pick : select(selection, tree(), project().name).nodes) {
      m_selection.selectors.push_back({.text = pick.node->id});
    }
  }
}

const Settings& ProjectJob::settings() const {
  return m_context.workspace.settings(adapter());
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
  if (m_stored_build != identity_of(build)) {
    m_context.workspace.store().put_build(root().id, build);
    m_built_anew = true;
  }
}

void ProjectJob::discovered(const std::vector<Listing>& tests) {
  tree().confirm_only(root(), tests);
  save_tree();
}

const Picks& ProjectJob::picks() {
  if (!m_picks) {
    m_picks = select(m_selection, tree(), project().name);
    if (m_reruns_failures) {
      m_picks->named.clear();
      m_picks->matched_selectors.clear();
      for (Pick& pick : m_picks->nodes) {
        pick.intent = Intent::matched;
      }
    }
  }
  return *m_picks;
}

Nodes ProjectJob::selected(const std::function<std::string(const Node&)>& why_absent) {
  const auto absent = [&](const Node& test) {
    return TestResult::errored(Reason::not_run, why_absent(top_level_test(test)));
  };
  Nodes tests;
  for (const auto& [test, intent] : runnable(picks().nodes)) {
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
  for (const Node* test : picks().named) {
    if (!top_level_test(*test).confirmed) {
      publish(*test, absent(*test));
    }
  }
  m_due = tests;
  return tests;
}

void ProjectJob::fail(const Node& scope, const TestResult& result) {
  if (m_context.is_stopping()) {
    return;
  }
  Nodes tests;
  if (m_due) {
    tests = *m_due;
  } else if (!only_discovers()) {
    std::ranges::transform(runnable(picks().nodes), std::back_inserter(tests), &Pick::node);
  }
  std::erase_if(tests, [&](const Node* test) { return !test->is_within(scope); });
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

void ProjectJob::publish_with_known_children(const Node& test, const TestResult& result) {
  for (const Node* child : test.children) {
    if (child->confirmed) {
      publish_with_known_children(*child, result);
    }
  }
  publish(test, result);
}

Task<> ProjectJob::run(Runner& runner, const Plan& plan) {
  Claim claim{.expected = expected_duration(plan.tests),
              .slots = plan.exclusive ? m_context.parallelism() : plan.slots};
  for (const std::string& lock : plan.locks) {
    claim.locks.push_back(child_id(root().id, lock, 1));
  }
  const Lease slots = co_await m_context.test_slots.reserve(std::move(claim));
  PlanRun run(*this, runner, plan);
  co_await run.run();
  save_tree();
}

std::optional<Verdict> ProjectJob::verdict_of(const Node& test) const {
  const auto tally = m_tallies.find(&test);
  return tally == m_tallies.end() ? std::nullopt : tally->second.verdict;
}

void ProjectJob::publish(const Node& node, TestResult result) {
  if (verdict_of(node)) {
    return;
  }
  if (result.location.file.empty()) {
    result.location = node.location;
  }
  const bool counted = count(node, result);
  if (!result.cancelled) {
    remember(node, result);
  }
  m_context.observer.on_result(node, result, counted);
  if (is_bad(result.verdict) && m_context.options.fail_fast) {
    m_context.supervisor.stop(Supervisor::Stop::all_but_clean_up);
  }
}

bool ProjectJob::count(const Node& node, const TestResult& result) {
  const bool bad = is_bad(result.verdict);
  Tally& tally = m_tallies[&node];
  tally.verdict = result.verdict;
  const bool counted = bad ? !tally.has_bad_below : !tally.has_result_below && !result.partial;
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    Tally& parent = m_tallies[above];
    parent.has_result_below = true;
    parent.has_bad_below = parent.has_bad_below || bad;
  }
  if (counted) {
    m_context.summary.add(result);
  }
  return counted;
}

void ProjectJob::remember(const Node& node, const TestResult& result) {
  tree().set_result(node, {.verdict = result.verdict,
                           .reason = result.reason,
                           .flaky = result.flaky,
                           .partial = result.partial,
                           .duration = result.duration,
                           .inputs = m_inputs});
  save_tree();
  m_context.workspace.store().put_result(node.id, result, m_inputs);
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

TestResult ProjectJob::cancellation() const {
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
  if (!only_discovers()) {
    if (!m_due) {
      m_due.emplace();
      std::ranges::transform(runnable(picks().nodes), std::back_inserter(*m_due), &Pick::node);
    }
    const TestResult silence = m_context.is_stopping()
                                   ? cancellation()
                                   : TestResult::errored(Reason::not_run, "no runner reported it");
    for (const Node* test : *m_due) {
      if (!is_optional(*test)) {
        publish(*test, silence);
      }
    }
  }
  if (!m_context.is_stopping()) {
    clear_earlier_errors(&root());
  }
  if (m_built_anew) {
    m_context.workspace.store().drop_unused_inputs(root().id);
  }
}

}  // namespace assay
