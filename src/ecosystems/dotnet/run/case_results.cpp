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
  if (entry == nullptr && m_adopts) {
    entry = &m_catalog.adopt(test);
    m_events.emit(event::Adopted{ref_of(*entry)});
  }
  return entry;
}

TestRef CaseResults::ref_of(const Catalog::Entry& entry) {
  if (const auto known = m_refs.find(&entry); known != m_refs.end()) {
    return known->second;
  }
  const TestRef ref = entry.node != nullptr ? m_events.ref_of(*entry.node)
                                            : m_events.child(ref_of(*entry.parent), entry.report);
  return m_refs[&entry] = ref;
}

void CaseResults::start(const Catalog::Entry& entry) {
  if (!std::exchange(m_states[&entry].is_started, true)) {
    m_events.emit(event::Started{ref_of(entry)});
  }
}

void CaseResults::started(const TestCase& test) {
  if (const Catalog::Entry* entry = entry_or_new(test)) {
    start(*entry);
  }
}

void CaseResults::output(const std::string& id, std::string_view text) {
  const Catalog::Entry* entry = entry_for(id);
  m_events.emit(event::Output{entry == nullptr ? TestRef::none : ref_of(*entry), text});
}

void CaseResults::ended(const TestCase& test, const std::string& name, TestResult result,
                        std::string_view output) {
  m_has_failures = m_has_failures || is_bad(result.verdict);
  m_count_of_run += result.verdict == Verdict::skipped ? 0 : 1;
  const Catalog::Entry* entry = entry_or_new(test);
  if (entry == nullptr) {
    return;
  }
  start(*entry);
  State& state = m_states[entry];
  TestRef ref = ref_of(*entry);
  // MSTest and xunit.v3 report a class's failed clean-up as one more result of a test that has
  // ended.
  if (state.is_ended && is_bad(result.verdict)) {
    result.verdict = Verdict::errored;
    result.reason = Reason::crash;
    m_events.emit(event::Output{TestRef::none, output});
    m_events.emit(event::GroupFailed{ref_of(*entry->parent), std::move(result)});
    return;
  }
  const bool is_own = name.empty() || name == entry->test->display_name;
  if (is_own && !state.is_ended && state.rows.empty()) {
    state.is_ended = true;
  } else {
    // No runner says which result is a case's last, so its own verdict waits for the run's end.
    if (!state.is_ended && state.rows.empty()) {
      m_open.push_back(entry);
      m_events.emit(event::Paused{ref});
    }
    state.sum.verdict = std::max(state.sum.verdict, result.verdict);
    state.sum.duration += result.duration;
    const std::string key = short_name(*entry->test, is_own ? entry->test->display_name : name);
    const Location& place = entry->node != nullptr ? entry->node->location : entry->report.location;
    ref = m_events.child(ref, {.key = key, .occurrence = ++state.rows[key], .location = place});
    m_events.emit(event::Started{ref});
  }
  if (!output.empty()) {
    m_events.emit(event::Output{ref, output});
  }
  m_events.emit(event::Ended{ref, std::move(result)});
}

void CaseResults::close() {
  for (const Catalog::Entry* entry : std::exchange(m_open, {})) {
    m_events.emit(event::Ended{ref_of(*entry), m_states[entry].sum});
  }
}

void CaseResults::skip_unended(const char* why) {
  for (auto& [entry, state] : m_states) {
    if (state.rows.empty() && !std::exchange(state.is_ended, true)) {
      skip(*entry, why);
    }
  }
}

void CaseResults::skip(const Catalog::Entry& entry, const char* why) {
  m_events.emit(event::Ended{ref_of(entry), {.verdict = Verdict::skipped, .message = why}});
}

void CaseResults::withdraw(const std::vector<const Catalog::Entry*>& entries) {
  event::Withdrawn gone;
  for (const Catalog::Entry* entry : entries) {
    gone.tests.push_back(ref_of(*entry));
  }
  m_events.emit(std::move(gone));
}

}  // namespace assay::dotnet
