#include "engine/flaky/trial_log.hpp"

namespace assay {

void TrialLog::clear() {
  m_entries.clear();
  m_order.clear();
  m_build_error.clear();
}

TrialLog::Entry& TrialLog::entry_of(const Node& node) {
  const auto [known, is_new] = m_entries.try_emplace(node.id);
  if (is_new) {
    m_order.push_back(node.id);
  }
  known->second.node = &node;
  return known->second;
}

const TrialLog::Entry* TrialLog::find(const std::string& id) const {
  const auto known = m_entries.find(id);
  if (known == m_entries.end()) {
    return nullptr;
  }
  const std::optional<TestResult>& result = known->second.result;
  const bool is_decided = result && !result->cancelled && result->verdict != Verdict::skipped &&
                          result->reason != Reason::build;
  return is_decided ? &known->second : nullptr;
}

std::optional<Observation> TrialLog::observation_of(const std::string& id) const {
  const Entry* own = find(id);
  if (own == nullptr || !own->result) {
    return std::nullopt;
  }
  const Node& test = *own->node;
  const std::size_t start = own->start == 0 ? own->end : own->start;
  Observation seen{.has_failed = is_bad(own->result->verdict), .has_followed_all = true};
  for (const std::string& other_id : m_order) {
    const Entry* other = find(other_id);
    if (other == nullptr || other->node->kind == Kind::group || test.is_within(*other->node)) {
      continue;
    }
    // A subtest is only worth telling from its parent beside the test's own way down.
    const Node& parent = *other->node->parent;
    if (parent.kind == Kind::group || (test.is_within(parent) && &parent != &test)) {
      seen.others.push_back(other_id);
      seen.has_followed_all = seen.has_followed_all && other->end < start;
    }
  }
  return seen;
}

void TrialLog::on_busy(const Node& node, std::string_view step) {
  if (step.empty()) {
    entry_of(node).start = ++m_events;
  }
}

void TrialLog::on_idle(const Node& node) {
  entry_of(node).end = ++m_events;
}

void TrialLog::on_result(const Node& node, const TestResult& result, bool /*counted*/) {
  entry_of(node).result = result;
  if (result.reason == Reason::build) {
    m_build_error = result.message;
  }
}

void TrialLog::on_notice(std::string_view message) {
  if (m_said.emplace(message).second) {
    m_user.on_notice(message);
  }
}

void TrialLog::on_warning(std::string_view message) {
  if (m_said.emplace(message).second) {
    m_user.on_warning(message);
  }
}

}  // namespace assay
