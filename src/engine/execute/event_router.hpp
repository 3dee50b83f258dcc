// Finds the node of each event of one process.
//
// Filters are inexact and programs are wayward, so a name can be of three kinds. It is *followed*
// if it has a node. It is a *stranger* if it has none: its output belongs to no test, and its
// failure only explains the exit code. It is a *repeat* if its node has run before in this process:
// the first result stands, and a failure is a fault of the whole process.
#pragma once

#include <deque>
#include <map>
#include <unordered_set>

#include "engine/execute/test_process.hpp"
#include "engine/execute/verdict_rules.hpp"

namespace assay {

class EventRouter final : public EventSink {
 public:
  EventRouter(ProjectJob& job, const TestUnit& unit, const Batch& batch, TestProcess& process);

  TestRef test(std::string_view name, TestRef within) override;
  TestRef child(TestRef parent, const NodeInfo& info) override;
  TestRef ref_of(const Node& node) override { return add({.node = &node}); }
  ListingReply listed(TestRef group, std::vector<ListedNode> children) override;
  ListingReply listed_more(TestRef group, std::vector<ListedNode> children) override;
  void emit(TestEvent event) override;

  /// Null unless it is followed.
  [[nodiscard]] const Node* node_of(TestRef ref) const override;
  [[nodiscard]] const ProcessTally& tally() const { return m_tally; }

 private:
  struct Target {
    const Node* node = nullptr;
    /// Set for a repeat.
    std::optional<std::string> repeated;
  };

  TestRef add(Target target);
  [[nodiscard]] bool is_repeat(TestRef ref) const;
  TestRef follow_or_repeat(const Node& node, std::string_view name);
  void start(const Node& test);
  void end(TestRef ref, TestResult result);
  void end_group(const Node& group, TestResult result);

  ProjectJob& m_job;
  const Runner& m_runner;
  const Batch& m_batch;
  TestProcess& m_process;
  /// By scope and name, those whose turn has not come.
  std::map<std::pair<const Node*, std::string>, std::deque<const Node*>> m_names;
  std::vector<Target> m_targets;
  std::unordered_set<const Node*> m_named;
  std::unordered_set<const Node*> m_started;
  std::unordered_set<const Node*> m_with_failed_child;
  ProcessTally m_tally;
};

}  // namespace assay
