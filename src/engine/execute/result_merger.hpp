#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/run/project_job.hpp"

namespace assay {

using ResultSink = std::function<void(const Node&, TestResult)>;

/// Turns what the processes of one unit report, over crashes and retries, into one result a test.
///
/// A process also runs tests that were not asked for. The parents of a wanted subtest get a
/// partial result. Neighbours that an inexact filter lets through get none. A test that is only
/// searched is such a parent, of the subtests that turn out to match.
class ResultMerger {
 public:
  ResultMerger(ProjectJob& job, const TestUnit& unit, bool wants_everything,
               const ResultSink& publish);

  /// For a test of a group that was listed after the unit was made.
  void add(const Node& test);
  [[nodiscard]] const Nodes& tests() const { return m_tests; }

  /// Whether a node is one of the unit's tests or lies below one.
  [[nodiscard]] bool is_wanted(const Node& node) const;
  /// Whether it has its result for this round.
  [[nodiscard]] bool is_done(const Node& node) const;
  /// Whether it, or something below it, crashed or hung.
  [[nodiscard]] bool is_fatal(const Node& node) const;
  [[nodiscard]] bool has_failed(const Node& node) const;
  [[nodiscard]] bool has_started(const Node& node) const;
  /// Goes up whenever a test is done.
  [[nodiscard]] std::size_t progress() const { return m_progress; }
  [[nodiscard]] bool is_last_round() const { return m_round == m_last_round; }
  /// Whether a test that has started holds a node that has its result.
  [[nodiscard]] bool is_half_done(const Node& test) const;
  /// Of the topmost nodes below a test that have their results, those that crashed or hung.
  void add_fatal_below(const Node& test, Nodes& fatal) const;

  void note_start(const Node& test);
  /// Takes a result for any node. One for a node that is done is ignored.
  void take(const Node& node, TestResult result);
  /// For a test that an orderly process never mentioned.
  void take_silence(const Node& test, std::string why);

  /// Under `--failed`, the parents of subtests whose names did not come again. They are to run
  /// whole.
  [[nodiscard]] bool has_widened() const { return !m_widened.empty(); }
  Nodes take_widened();

  /// Starts another round if there are failures and retries left, and returns its tests.
  Nodes retry();
  /// Publishes all that is left. `otherwise` is for the tests that have no result.
  void close(const TestResult& otherwise);

 private:
  struct Entry {
    bool started = false;
    /// It must get a result: it has started, or it was asked for itself.
    bool owed = false;
    std::optional<int> done_in_round;
    bool failed = false;
    bool fatal = false;
    /// Another test had started before its first attempt.
    bool followed_others = false;

    /// A failure that a retry may yet replace, or the result so far of a partial parent.
    std::optional<TestResult> pending;
  };

  [[nodiscard]] const Entry* find(const Node& node) const;
  [[nodiscard]] bool has_failed_child(const Node& node) const;
  void owe(const Node& test);
  [[nodiscard]] bool is_found(const Node& test) const;
  bool widen_from(const Node& subtest);
  void end_search(const Node& test, TestResult result);
  void conclude(const Node& test, TestResult result);
  void conclude_below(const Node& test, const TestResult& result);
  void take_partial(const Node& parent, TestResult result);
  void publish_pending(const Node& node);

  ProjectJob& m_job;
  const Runner& m_runner;
  const ResultSink& m_publish;
  Nodes m_tests;
  bool m_wants_everything;
  std::unordered_set<const Node*> m_planned;
  /// The tests above planned subtests.
  std::unordered_set<const Node*> m_parents;
  std::unordered_set<const Node*> m_searched;
  Nodes m_widened;
  std::unordered_map<const Node*, Entry> m_entries;
  /// The parents that a neighbour's failure made fail.
  std::unordered_set<const Node*> m_tainted;
  /// The tests in or below which a sanitizer has reported a fault.
  std::unordered_set<const Node*> m_beyond_retry;
  std::vector<std::pair<const Node*, TestResult>> m_group_errors;
  std::size_t m_progress = 0;
  const Node* m_first_started = nullptr;
  int m_round = 0;
  int m_last_round;
};

}  // namespace assay
