#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "engine/execute/result_merger.hpp"

namespace assay {

/// Brings a unit's unlisted groups into the tree as its runner lists them, and their selected
/// tests into the run. A group is taken in once, however many processes load it.
class LazyDiscovery {
 public:
  /// One batch, which grows as groups are listed.
  struct Round {
    explicit Round(Batch& batch);

    Batch& batch;
    std::unordered_set<const Node*> asked;
    /// The groups that hold those tests, or that are to be listed.
    std::unordered_set<const Node*> groups;
  };

  LazyDiscovery(ProjectJob& job, const TestUnit& unit, ResultMerger& merger);

  [[nodiscard]] Nodes unlisted() const;
  /// Goes up whenever a group is listed, or fails to be.
  [[nodiscard]] std::size_t progress() const { return m_progress; }

  ListingReply take(Round& round, const Node& group, std::vector<ListedNode> children);
  /// For a group that is listed in parts.
  ListingReply take_more(Round& round, const Node& group, std::vector<ListedNode> children);
  void end_listing(const Node& group, const event::ListingEnded& end);
  void adopt(Round& round, const Node& test);
  /// Takes a group's own error. If it is unlisted, that is the end of the tests that it may hold.
  void take_failure(const Node& group, TestResult result);
  /// Errs those of `groups` that are still unlisted.
  void give_up(const Nodes& groups, const std::string& why);
  /// For a runner that cannot start at all. False if no group is unlisted.
  bool refuse(const std::string& why);

 private:
  void admit(Round& round, const Node& group, const std::vector<ListedNode>& children);
  void await_listing(Round& round, const Node& group);
  void add_selected(Round& round, const Node& scope);
  void abandon(const Node& group, TestResult result);
  void place(const Round& round, const Node* parent, const std::vector<ListedNode>& children,
             ListingReply& listed) const;

  ProjectJob& m_job;
  ResultMerger& m_merger;
  const Node& m_top;
  Nodes m_groups;
  std::unordered_set<const Node*> m_unlisted;
  /// The groups that have had a part listed, and the nodes of those parts.
  std::unordered_set<const Node*> m_opened;
  std::unordered_set<const Node*> m_admitted;
  std::size_t m_progress = 0;
};

}  // namespace assay
