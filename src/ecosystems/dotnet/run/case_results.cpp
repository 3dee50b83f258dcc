#include "ecosystems/dotnet/run/case_results.hpp"

#include <algorithm>

namespace assay::dotnet {

const Catalog::Entry* CaseResults::entry_for(const std::string& id) {
  const auto& entries = m_catalog.with_id(id);
  for (const Catalog::Entry* entry : entries) {
    if (const auto state = m_states.find(entry);
        state == m_states.end() || !state->second.is_ended) {
      return entry;
    }
  }
  return entries.empty() ? nullptr : entries.back();
}

const Catalog::Entry* CaseResults::entry_or_new(const TestCase& test) {
  const Catalog::Entry* entry = entry_for(test.id);
  return entry == nullptr && m_adopts ? &m_catalog.adopt(test, m_attempt) : entry;
}

void CaseResults::start(const Catalog::Entry& entry) {
  if (!std::exchange(m_states[&entry].is_started, true)) {
    m_attempt.started(*entry.node);
  }
}

void CaseResults::started(const TestCase& test) {
  if (const Catalog::Entry* entry = entry_or_new(test)) {
    start(*entry);
  }
}

void CaseResults::output(const std::string& id, std::string_view text) {
  const Catalog::Entry* entry = entry_for(id);
  m_attempt.output(entry == nullptr ? nullptr : entry->node, text);
}

void CaseResults::ended(const TestCase& test, const std::string& name, TestResult result,
                        std::string_view output) {
  m_has_failures = m_has_failures || is_bad(result.verdict);
  const Catalog::Entry* entry = entry_or_new(test);
  if (entry == nullptr) {
    return;
  }
  start(*entry);
  State& state = m_states[entry];
  const Node* node = entry->node;
  // MSTest and xunit.v3 report a class's failed clean-up as one more result of a test that has
  // ended.
  if (state.is_ended && is_bad(result.verdict)) {
    result.verdict = Verdict::errored;
    result.reason = Reason::crash;
    m_attempt.output(nullptr, output);
    m_attempt.broke(*node->parent, std::move(result));
    return;
  }
  const bool is_own = name.empty() || name == entry->test->display_name;
  if (is_own && !state.is_ended && state.rows.empty()) {
    state.is_ended = true;
  } else {
    // No runner says which result is a case's last, so its own verdict waits for the run's end.
    if (!state.is_ended && state.rows.empty()) {
      m_open.push_back(entry);
      m_attempt.paused(*node);
    }
    state.sum.verdict = std::max(state.sum.verdict, result.verdict);
    state.sum.duration += result.duration;
    const std::string key = short_name(*entry->test, is_own ? entry->test->display_name : name);
    node = &m_attempt.learn(
        *node, {.key = key, .occurrence = ++state.rows[key], .location = node->location});
    m_attempt.started(*node);
  }
  if (!output.empty()) {
    m_attempt.output(node, output);
  }
  m_attempt.ended(*node, std::move(result));
}

void CaseResults::close() {
  for (const Catalog::Entry* entry : std::exchange(m_open, {})) {
    m_attempt.ended(*entry->node, m_states[entry].sum);
  }
}

}  // namespace assay::dotnet
