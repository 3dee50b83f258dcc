#pragma once

#include <string>
#include <unordered_map>

#include "engine/execute/lazy_discovery.hpp"
#include "engine/execute/result_merger.hpp"
#include "engine/execute/test_process.hpp"

namespace assay {

/// Starts as many processes as it takes to give each test of a plan its result.
///
/// A hang or a disorderly end is charged to the running test, else to the group, and the other
/// tests go on in a new process. When several were running, each first runs alone. When the
/// runner is unsure, the culprit is searched for.
class UnitExecutor {
 public:
  UnitExecutor(ProjectJob& job, Runner& runner, const TestUnit& unit, const ResultSink& sink);

  Task<> run();

 private:
  [[nodiscard]] bool is_stopping() const;
  Task<> drive_unlisted();
  Task<> drive(Nodes tests, bool everything);
  [[nodiscard]] Batch next_batch(const Nodes& tests, bool everything) const;
  Task<> drive_each_alone(Nodes tests);
  Task<> run_batch(Batch batch);
  void take_orderly_end(TestProcess& attempt, const Batch& batch, const Ending& ending);
  void give_up_where_stuck(const Batch& batch, bool is_stuck, const std::string& why);
  /// Returns what to tell the tests that never ran.
  Task<std::string> charge_hang(TestProcess& attempt, const Batch& batch, const Ending& ending);
  Task<> charge_crash(TestProcess& attempt, const Batch& batch, const Ending& ending);
  Task<> charge_blindly(TestProcess& attempt, const Batch& batch, Reason reason,
                        std::string message);
  Task<> find_culprit(TestProcess& attempt, const Batch& batch, Reason reason, std::string message);
  void charge(const Node& node, TestResult result);

  ProjectJob& m_job;
  Runner& m_runner;
  const TestUnit& m_unit;
  bool m_everything;
  ResultMerger m_merger;
  LazyDiscovery m_discovery;
  std::size_t m_charges = 0;
  /// How many tests in a row have each ended a process alone, and the progress after the last.
  int m_lone_ends = 0;
  std::size_t m_progress_at_lone_end = 0;
  std::unordered_map<const Node*, int> m_restarts;
};

}  // namespace assay
