#include "engine/execute/test_clock.hpp"

#include <algorithm>

namespace assay {
namespace {

/// A longer gap between ticks means that assay alone was stopped, which is no test's fault.
constexpr Duration k_longest_tick = std::chrono::seconds(1);

Duration limit_with_children(Duration limit) {
  return std::max<Duration>(10 * limit, std::chrono::minutes(10));
}

}  // namespace

void TestClock::start(const Node& test, Clock::time_point now) {
  if (m_tests.emplace(&test, Times{.order = m_started++, .since = now, .active_since = now})
          .second) {
    note_running(test, 1, now);
  }
}

void TestClock::pause(const Node& test, Clock::time_point now) {
  const auto found = m_tests.find(&test);
  if (found == m_tests.end() || std::exchange(found->second.paused, true)) {
    return;
  }
  found->second.earlier += now - found->second.since;
  note_running(test, -1, now);
  if (const auto parent = m_tests.find(test.parent); parent != m_tests.end()) {
    parent->second.has_paused_a_child = true;
  }
}

void TestClock::resume(const Node& test, Clock::time_point now) {
  const auto found = m_tests.find(&test);
  if (found != m_tests.end() && std::exchange(found->second.paused, false)) {
    found->second.since = found->second.active_since = now;
    note_running(test, 1, now);
  }
}

void TestClock::renew(const Node& test) {
  Times& times = m_tests.at(&test);
  times.charged = times.charged_with_children = {};
}

Duration TestClock::end(const Node& test, Clock::time_point now) {
  const auto entry = m_tests.extract(&test);
  if (entry.empty() || entry.mapped().paused) {
    return entry.empty() ? Duration() : entry.mapped().earlier;
  }
  note_running(test, -1, now);
  return entry.mapped().earlier + (now - entry.mapped().since);
}

void TestClock::note_running(const Node& test, int change, Clock::time_point now) {
  m_unpaused += change;
  note_activity(now);
  if (const auto parent = m_tests.find(test.parent); parent != m_tests.end()) {
    parent->second.running_children += change;
    parent->second.active_since = now;
  }
}

Nodes TestClock::running() const {
  Nodes tests;
  for (const auto& [test, times] : m_tests) {
    if (times.is_running()) {
      tests.push_back(test);
    }
  }
  std::ranges::sort(tests, {}, [&](const Node* test) { return m_tests.at(test).order; });
  return tests;
}

Nodes TestClock::tick(Clock::time_point now, Duration limit) {
  const Clock::time_point from = std::max(std::exchange(m_last_tick, now), now - k_longest_tick);
  Nodes tests = running();
  if (tests.empty()) {
    m_idle += now - std::max(from, m_last_event);
  }
  const auto may_be_waiting = [&](const Node* test) { return m_tests.at(test).has_paused_a_child; };
  if (!std::ranges::all_of(tests, may_be_waiting)) {
    std::erase_if(tests, may_be_waiting);
  }
  std::erase_if(tests, [&](const Node* test) {
    Times& times = m_tests.at(test);
    times.charged += now - std::max(from, times.active_since);
    return times.charged < limit;
  });
  for (auto& [test, times] : m_tests) {
    // Paused subtests wait for others, and so does their parent.
    if (times.running_children > 0) {
      times.charged_with_children += now - std::max(from, times.since);
    }
    if (times.charged_with_children >= limit_with_children(limit) && tests.empty()) {
      tests.push_back(test);
    }
  }
  return tests;
}

}  // namespace assay
