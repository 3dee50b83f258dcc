#include "engine/run/result_publisher.hpp"

namespace assay {
namespace {

bool is_decisive(Verdict verdict, Reason reason) {
  return verdict != Verdict::skipped && reason != Reason::build && reason != Reason::not_run;
}

bool contradicts(const TestResult& result, const LastResult& last) {
  return is_decisive(result.verdict, result.reason) && is_decisive(last.verdict, last.reason) &&
         is_bad(result.verdict) != is_bad(last.verdict) && !result.partial;
}

}  // namespace

void ResultPublisher::use_inputs(Hash inputs) {
  m_inputs = inputs;
  m_portable_inputs = Hasher().add(inputs).add(m_settings).add(m_context.circumstances()).value();
}

void ResultPublisher::publish(const Node& node, TestResult result) {
  const bool is_lasting = !result.cancelled;
  emit_result(node, std::move(result), is_lasting);
}

void ResultPublisher::publish_with_known_children(const Node& test, const TestResult& result) {
  for (const Node* child : test.children) {
    if (child->confirmed) {
      publish_with_known_children(*child, result);
    }
  }
  publish(test, result);
}

void ResultPublisher::publish_through_project(const Nodes& tests, const TestResult& result) {
  for (const Node* test : tests) {
    emit_result(*test, result, false);
  }
  remember(m_tree.root(), result);
  m_counts.add(m_tree.root(), result);
}

void ResultPublisher::emit_result(const Node& node, TestResult result, bool is_lasting) {
  if (verdict_of(node) ||
      (m_context.options.is_watching && m_context.supervisor.is_stopping(true))) {
    return;
  }
  if (result.location.file.empty()) {
    result.location = node.location;
  }
  result.inputs = m_portable_inputs;
  m_context.workspace.config().quarantine.apply(node, result);
  const bool counted = m_counts.add(node, result);
  if (counted) {
    m_context.summary.add(result);
    m_context.unexcused_flakes += result.flaky && result.quarantine.empty() ? 1 : 0;
  }
  if (is_lasting && !would_hide_a_fault(node, result)) {
    if (node.last && node.last->inputs == m_inputs && contradicts(result, *node.last)) {
      m_flips.emplace_back(&node, *node.last);
    }
    remember(node, result);
  }
  m_context.observer.on_result(node, result, counted);
  if (counted && result.fails_run() && m_context.options.fail_fast) {
    m_context.supervisor.stop(Supervisor::Stop::all_but_clean_up);
  }
}

/// That a part of a test passes does not disprove that the same code crashed or hung.
bool ResultPublisher::would_hide_a_fault(const Node& node, const TestResult& result) const {
  return result.partial && !is_bad(result.verdict) && node.last && node.last->inputs == m_inputs &&
         (node.last->reason == Reason::crash || node.last->reason == Reason::timeout);
}

void ResultPublisher::remember(const Node& node, const TestResult& result) {
  if (m_context.options.is_trial) {
    return;
  }
  // Only a run of tests records what it depended on.
  const Hash footprint = is_staged(m_context.purpose()) ? k_no_hash : m_recorder.key();
  m_tree.set_result(node, {.verdict = result.verdict,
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

void ResultPublisher::clear_earlier_errors(const Node* group) {
  for (; group != nullptr; group = group->parent) {
    if (group->kind == Kind::group && group->last && !verdict_of(*group)) {
      Tree::clear_result(*group);
      m_context.workspace.store().remove_result(group->id);
    }
  }
}

void ResultPublisher::save_tree() {
  m_context.workspace.store().put_changes(m_tree.root().id, m_tree.take_changes());
}

void ResultPublisher::defer_error(const Node& node, TestResult result, std::string warning) {
  m_deferred_errors.push_back({&node, std::move(result), std::move(warning)});
}

void ResultPublisher::settle_deferred_errors(bool has_any_run) {
  for (auto& [node, result, warning] : std::exchange(m_deferred_errors, {})) {
    if (!has_any_run) {
      publish(*node, std::move(result));
    } else if (!warning.empty()) {
      m_context.observer.on_warning(warning);
    }
  }
}

}  // namespace assay
