#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/execute/test_clock.hpp"
#include "engine/run/project_job.hpp"

namespace assay {

/// Follows one test process, or one run in a session: gathers each test's output, enforces the
/// timeout, and passes results on. A failure is held back until the process has shown that it
/// survived it.
class TestProcess {
 public:
  struct Listener {
    std::function<void(const Node&)> on_start;
    std::function<void(const Node&, TestResult)> on_end;
    std::function<ListingReply(const Node&, std::vector<ListedNode>)> on_listing;
    std::function<ListingReply(const Node&, std::vector<ListedNode>)> on_more;
    std::function<void(const Node&, const event::ListingEnded&)> on_listing_end;
    std::function<void(const Node&, TestResult)> on_group_failure;
    std::function<void(const Node&)> on_adoption;
  };

  TestProcess(ProjectJob& job, const TestUnit& unit, const Batch& batch, Listener listener);
  TestProcess(const TestProcess&) = delete;
  TestProcess& operator=(const TestProcess&) = delete;
  ~TestProcess();

  Task<Result<Exit>> execute(const ProcessLaunch& launch, bool can_dump_stacks);
  /// Instead of `execute`: borrows a session, under the same timeouts.
  Task<Result<Session*>> open(SessionPool::Recipe recipe);
  /// Gives the session back, or ends it if it is not `sound`. Returns how it had ended, if it had.
  Task<std::string> close(bool sound);

  // See interfaces/events.hpp.
  ListingReply listed(const Node& group, std::vector<ListedNode> children);
  ListingReply listed_more(const Node& group, std::vector<ListedNode> children);
  void end_listing(const Node& group, const event::ListingEnded& end) const;
  void fail_group(const Node& group, TestResult result);
  void limit(const Node& node, Duration duration);
  void limit_process(Duration duration) { m_process_limit = {duration}; }
  void set_waiting(bool waiting) { m_is_waiting = waiting; }
  void offer(const DebugTarget& target);
  Task<> hand_over(DebugTarget target, std::function<bool()> is_attached);
  void adopt(const Node& test) const { m_listener.on_adoption(test); }
  void started(const Node& test);
  void paused(const Node& test);
  void resumed(const Node& test, bool starts_over);
  void output(const Node* test, std::string_view bytes);
  void ended(const Node& test, TestResult result);

  /// Null unless it has opened a session.
  [[nodiscard]] const SessionPool::Recipe& recipe() const { return m_recipe; }
  /// Passes on the held failures, but for those of `culprit` and its parents: they were the crash.
  void release_failures(const Node* culprit = nullptr);
  /// The tests that were running when the process ended.
  [[nodiscard]] Nodes running() const { return m_clock.running(); }
  /// Those that had begun and not ended, paused ones included.
  [[nodiscard]] bool is_unfinished(const Node& test) const { return m_clock.is_open(test); }
  /// The tests, or else the group, for which the process was stopped.
  [[nodiscard]] const Nodes& hung() const { return m_hung; }
  /// The limit that such a test or group went past.
  [[nodiscard]] Duration limit_of(const Node& test) const;
  /// It has used up the limit for the whole process.
  [[nodiscard]] bool is_out_of_time() const;
  /// It was stopped for a failure that Ctrl-Z may have caused. What is left must run again.
  [[nodiscard]] bool is_spoiled() const { return m_is_spoiled; }
  /// It was told to stop, for any reason. What it reports after that is no verdict.
  [[nodiscard]] bool is_stopped() const;
  /// What it has printed outside any test.
  [[nodiscard]] std::string stray_output() const { return m_outside.text(); }
  [[nodiscard]] bool has_failure() const { return m_has_failed; }
  /// Whether a sanitizer has reported outside any test.
  [[nodiscard]] bool has_stray_report() const;
  /// An errored result with a test's output, or a group's, and the last that the process said.
  TestResult errored(const Node& node, Reason reason, std::string message);

 private:
  struct Failure {
    const Node* test;
    TestResult result;
    Clock::time_point time;
  };

  /// What the framework allows the step that a node is at.
  struct Limit {
    Duration allowed;
    Duration used{};
  };

  void start_ticking();
  void on_tick();
  Nodes overdue(Duration elapsed);
  void stop_hung_process();
  [[nodiscard]] const Node& owner() const;
  void take_output(const Node& test, TestResult& result);
  void doubt_if_suspended(const Node& node, const TestResult& result);
  void note_event();

  ProjectJob& m_job;
  const TestUnit& m_unit;
  const Batch& m_batch;
  Listener m_listener;
  SessionPool::Recipe m_recipe;
  Duration m_timeout;
  TestClock m_clock;
  Duration m_suspended_before;
  bool m_is_spoiled = false;
  Process* m_process = nullptr;
  std::shared_ptr<Session> m_session;
  std::optional<Ticker> m_ticker;
  Clock::time_point m_last_tick;
  std::unordered_map<const Node*, Limit> m_limits;
  Limit m_process_limit{m_unit.process_timeout};
  bool m_is_waiting = false;
  bool m_can_dump_stacks = false;
  std::unordered_map<const Node*, Excerpt> m_outputs;
  Excerpt m_outside;
  /// All output since the last event, and whose it was taken to be.
  Excerpt m_last_words;
  const Node* m_last_speaker = nullptr;
  std::vector<Failure> m_held;
  bool m_has_failed = false;
  std::unordered_map<const Node*, Duration> m_crash_durations;
  Nodes m_hung;
};

}  // namespace assay
