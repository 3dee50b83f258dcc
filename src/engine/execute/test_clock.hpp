#pragma once

#include <unordered_map>

#include "model/tree/node.hpp"

namespace assay {

/// Tracks which tests of one process are running their own code, and for how long.
///
/// A test's time does not count while it is paused or a subtest runs. A parent of paused subtests
/// may be in its body or just waiting with them, so its time counts only while no other test runs.
/// A test that starts subtests without end meets a far higher limit on its whole time.
class TestClock {
 public:
  explicit TestClock(Clock::time_point now) : m_last_tick(now), m_last_event(now) {}

  void start(const Node& test, Clock::time_point now);
  void pause(const Node& test, Clock::time_point now);
  void resume(const Node& test, Clock::time_point now);
  /// Forgets the time that has counted against an open test's limit.
  void renew(const Node& test);
  /// Returns the test's duration, without the time that it was paused.
  Duration end(const Node& test, Clock::time_point now);

  [[nodiscard]] bool is_open(const Node& test) const { return m_tests.contains(&test); }
  /// The tests that may be running their own code, in the order in which they started.
  [[nodiscard]] Nodes running() const;
  /// The tests that are not paused, parents included.
  [[nodiscard]] std::size_t unpaused() const { return m_unpaused; }

  /// Charges the time since the last tick. Returns the tests that have now used up `limit`.
  Nodes tick(Clock::time_point now, Duration limit);
  /// For how long no test has been running, as of the last tick.
  [[nodiscard]] Duration idle() const { return m_idle; }
  /// The process is getting on with something other than a test.
  void note_activity(Clock::time_point now) {
    m_last_event = now;
    m_idle = {};
  }

 private:
  struct Times {
    std::size_t order = 0;
    /// When it last started or resumed, and its duration before that.
    Clock::time_point since;
    Duration earlier{};
    /// When it last began to run its own code.
    Clock::time_point active_since;
    Duration charged{};
    Duration charged_with_children{};
    bool paused = false;
    int running_children = 0;
    bool has_paused_a_child = false;

    [[nodiscard]] bool is_running() const { return !paused && running_children == 0; }
  };

  void note_running(const Node& test, int change, Clock::time_point now);

  std::unordered_map<const Node*, Times> m_tests;
  std::size_t m_started = 0;
  std::size_t m_unpaused = 0;
  Clock::time_point m_last_tick;
  Clock::time_point m_last_event;
  Duration m_idle{};
};

}  // namespace assay
