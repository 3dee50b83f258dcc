// Starts as many processes as it takes to give each test of a unit its result.
//
// Tests share a process for speed, and a crash or a hang must still cost only one of them. So a
// disorderly end is charged to the running test, else to the group, and the others go on in a new
// process. When several were running, each first runs alone. When the framework's reports lag
// behind its tests, the culprit is searched for by halves.
#pragma once

#include <string>
#include <unordered_map>

#include "engine/execute/batch_run.hpp"
#include "engine/execute/lazy_discovery.hpp"
#include "engine/execute/result_merger.hpp"

namespace assay {

class UnitExecutor {
 public:
  UnitExecutor(ProjectJob& job, const TestUnit& unit, const ResultSink& sink,
               std::optional<int> seed);

  Task<> run();
  /// Of the last session that it ran in, if it ran in any.
  [[nodiscard]] SessionPool::Recipe last_recipe() const { return m_last_recipe; }

 private:
  [[nodiscard]] bool is_stopping() const;
  [[nodiscard]] std::size_t progress() const;
  Task<> drive_unlisted();
  Task<> drive(Nodes tests, bool everything);
  [[nodiscard]] Batch next_batch(const Nodes& tests, bool everything) const;
  Task<> drive_each_alone(Nodes tests);
  TestProcess::Listener listener_for(LazyDiscovery::Round& round, bool& has_started_any);
  Task<> run_batch(Batch batch);
  void take_last_words(TestProcess& process, const ProcessOutcome& end);
  void take_completion(TestProcess& process, const Batch& batch, const outcome::Completed& end);
  void give_up_where_stuck(const Batch& batch, bool is_stuck, const std::string& why);
  /// Returns what to tell the tests that never ran.
  Task<std::string> charge_hang(TestProcess& process, const Batch& batch,
                                const outcome::Hung& hang);
  Task<> charge_crash(TestProcess& process, const Batch& batch, const outcome::Crashed& crash);
  Task<> charge_blindly(TestProcess& process, const Batch& batch, Reason reason,
                        std::string message);
  Task<> find_culprit(TestProcess& process, const Batch& batch, Reason reason, std::string message);
  void charge_lone_test(TestProcess& process, const Node& test, Reason reason,
                        const std::string& message);
  void charge(const Node& node, TestResult result);
  void take_end(const Node& test, TestResult result);
  /// What the unit's one test comes to, if it owns a process that went wrong outside it.
  void charge_owner(TestResult fault);
  void release_owner();

  ProjectJob& m_job;
  const TestUnit& m_unit;
  std::optional<int> m_seed;
  bool m_has_launched = false;
  bool m_everything;
  ResultMerger m_merger;
  LazyDiscovery m_discovery;
  SessionPool::Recipe m_last_recipe;
  /// The result of a test that owns its process, until that has ended.
  std::optional<TestResult> m_owners_result;
  std::size_t m_charges = 0;
  /// How many tests in a row have each ended a process alone, and the progress after the last.
  int m_lone_ends = 0;
  std::size_t m_progress_at_lone_end = 0;
  std::unordered_map<const Node*, int> m_restarts;
};

}  // namespace assay
