#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "engine/workspace/workspace.hpp"
#include "interfaces/capabilities/report_names.hpp"

namespace assay {

struct Placement {
  const ReportedTest* test = nullptr;
  /// The test itself. If it is not `home`, it is in no tree, and lives as long as the placer.
  const Node* shown = nullptr;
  /// The node that answers for it: itself, or the test whose row it is. Null if none does.
  const Node* home = nullptr;
  Tree* tree = nullptr;
};

/// Finds the nodes that a report is about. A tree learns a node only where the report is sure of
/// its place, so that none gets a ghost.
class ResultMatcher {
 public:
  /// Whether a node could be a reported test, going by something other than its name.
  using Fits = std::function<bool(const Node&, const ReportedTest&)>;

  /// With `fits`, even tests that the report cannot tell apart are each given a node.
  ResultMatcher(const std::vector<LoadedProject>& projects, std::string root, Fits fits = {});

  /// In the report's order. A test that it has twice is shown as two.
  std::vector<Placement> place(const ImportedRun& report);

 private:
  struct Candidate {
    const LoadedProject* project;
    const Node* node;
  };
  using Index = std::unordered_map<std::string, std::vector<Candidate>>;

  Placement place_by_id(const ReportedTest& test);
  const Node* learn(const LoadedProject& project, const ReportedTest& test);
  Placement place_by_name(const ReportedTest& test);
  std::optional<Candidate> choose(std::vector<Candidate> candidates, const ReportedTest& test);
  void index(const LoadedProject& project, const Node& node);
  const Node& stray(const Node* parent, const std::string& id, std::string_view label, Kind kind);
  const Node& stray_for(const ReportedTest& test);

  const std::vector<LoadedProject>& m_projects;
  std::string m_root;
  Fits m_fits;
  std::unordered_map<std::string_view, const LoadedProject*> m_by_id;
  /// Made on first use, in the order of the ecosystems.
  std::vector<std::pair<const ReportNameRules*, Index>> m_indexes;
  std::unordered_map<std::string, Node> m_strays;
  /// How often the current report has had a node.
  std::unordered_map<const Node*, int> m_uses;
};

}  // namespace assay
