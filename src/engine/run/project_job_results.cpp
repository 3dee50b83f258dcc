// How a project's results reach the tree, the store and the observer.
#include <algorithm>

#include "engine/run/project_job.hpp"

namespace assay {

void ProjectJob::fail(const Node& scope, const TestResult& result) {
  mark_due(scope);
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
    m_unsearched.push_back(
        fmt::format("{} could not be searched for tests: {}", scope.label, result.message));
    defer_error(scope, result);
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
    emit_result(*pick.node, result, false);
  }
  remember(root(), result);
  m_counts.add(root(), result);
}

void ProjectJob::publish_with_known_children(const Node& test, const TestResult& result) {
  for (const Node* child : test.children) {
    if (child->confirmed) {
      publish_with_known_children(*child, result);
    }
  }
  publish(test, result);
}

std::optional<Verdict> ProjectJob::verdict_of(const Node& test) const {
  return m_counts.verdict_of(test);
}

void ProjectJob::publish(const Node& node, TestResult result) {
  const bool is_lasting = !result.cancelled;
  emit_result(node, std::move(result), is_lasting);
}

void ProjectJob::emit_result(const Node& node, TestResult result, bool is_lasting) {
  if (verdict_of(node) ||
      (m_context.options.is_watching && m_context.supervisor.is_stopping(true))) {
    return;
  }
  if (result.location.file.empty()) {
    result.location = node.location;
  }
  const bool counted = m_counts.add(node, result);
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
  m_context.workspace.store().put_result(node.id, result, m_inputs, footprint,
                                         m_places.origin_of(node, result));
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

void ProjectJob::defer_error(const Node& node, TestResult result) {
  m_deferred_errors.emplace_back(&node, std::move(result));
}

void ProjectJob::settle_deferred_errors(bool has_any_run) {
  if (has_any_run) {
    for (const std::string& warning : m_unsearched) {
      warn(warning);
    }
    return;
  }
  for (auto& [node, result] : m_deferred_errors) {
    publish(*node, std::move(result));
  }
}

}  // namespace assay
