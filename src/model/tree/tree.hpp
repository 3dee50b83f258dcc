// One project's tree: what runners report, merged with what sources declare.
//
// Runners know which tests exist and how they nest. Sources know where they are. The tree is a
// function of the two: to follow an edit, build it again from the new scans and the same records.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/tree/declaration.hpp"
#include "model/tree/matching.hpp"
#include "model/tree/node.hpp"

namespace assay {

/// A node as the store keeps it. Provisional nodes have one only if they have a result.
struct NodeRecord {
  std::string id;
  /// Empty for the root.
  std::string parent;
  NodeInfo report;
  bool confirmed = false;
  /// A declaration located it, so it goes when that declaration does.
  bool declared = false;
  /// Read with the node, but written on its own.
  std::optional<LastResult> last;
};

/// What the store must do to match the tree. Removals come first.
struct TreeChanges {
  Strings removed;
  std::vector<NodeRecord> written;
};

class Tree {
 public:
  Tree(std::string id, std::string label, std::vector<FileScan> scans,
       std::vector<NodeRecord> records, Linker link = nullptr);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  /// Nodes stay at their address for as long as the tree lives, even after their removal.
  [[nodiscard]] const Node& root() const { return m_nodes.front(); }
  [[nodiscard]] const Node* find(std::string_view id) const;
  /// The nodes that an id selects: its own, or those that its provisional node gave way to.
  [[nodiscard]] Nodes resolve(std::string_view id) const;

  /// Takes in one node that a runner reported.
  const Node& confirm(const Node& parent, const NodeInfo& report);
  /// Takes in a runner's complete account of a node's children. Others are no longer confirmed.
  void confirm_only(const Node& parent, const std::vector<ListedNode>& children);
  /// After the last of the children that a runner has reported one by one.
  void close_account(const Node& parent, const std::function<bool(const Node&)>& is_gone);
  /// Ends the confirmation of children that their runner no longer reports. Each is removed, or
  /// loses its result if the source still suggests it.
  void retract_children(const Node& parent, const std::function<bool(const Node&)>& is_gone);

  /// Removes the groups below `group` that a runner reported, and that hold nothing.
  void prune(const Node& group);

  void set_result(const Node& node, const LastResult& result);
  static void clear_result(const Node& node);
  TreeChanges take_changes();

  /// Mistakes in the sources, and their focused tests, in the order of their places.
  [[nodiscard]] std::vector<SourceDiagnostic> remarks() const;

  /// The two things from which an equal tree can be built.
  [[nodiscard]] const std::vector<FileScan>& scans() const { return m_scans; }
  [[nodiscard]] std::vector<NodeRecord> records() const;

 private:
  struct Source {
    const Declaration* declaration;
    const FileScan* scan;
  };
  /// The declarations that can locate a node's children, by key. Computed ones have no key.
  using Candidates = std::unordered_multimap<std::string_view, Source>;

  [[nodiscard]] const std::vector<FileScan>& linked() const {
    return m_linked.empty() ? m_scans : m_linked;
  }
  static std::string_view candidate_key(const Declaration& declaration);
  static Node& own(const Node& node);
  Node& add(const Node& parent, std::string id, std::string_view key, int occurrence);
  void locate(Node& node, Source source);
  void declare(const Node& parent, Source source);
  void unfold(Node& node, Source source);
  /// Without `match`, the node is known not to be generated.
  const Node& take(const Node& parent, const NodeInfo& report, std::optional<LineMatch> match);
  [[nodiscard]] NodeInfo report_of(const Node& node) const;
  [[nodiscard]] NodeRecord record_of(const Node& node) const;
  void restore(std::vector<NodeRecord> records);
  void attach_source(Node& node, const NodeInfo& report);
  [[nodiscard]] bool locates_a_child(const Declaration& declaration, const Node& parent) const;
  void apply(const Node& parent, const std::vector<ListedNode>& children);
  void remove(const Node& node);
  void forget(const Node& top);
  void mark_changed(const Node& node);

  void attach_in_file(Node& node, const NodeInfo& report, std::optional<LineMatch> match);
  void withdraw_placeholders(const Node& scope);
  void place_files();
  [[nodiscard]] Nodes resolve_in_files(std::string_view id) const;

  void withdraw_guesses();
  void place_guesses();
  [[nodiscard]] const Node* home_of(const std::vector<Declaration>& declarations) const;
  void place_guess(const std::function<const Node&()>& parent, Source source);
  Node& guess(const Node& parent, std::string_view key);
  void add_aliases(Strings ids, const std::vector<Declaration>& declarations) const;

  [[nodiscard]] std::vector<Source> sources_by_name(const Node& node, Kind kind) const;
  void attach_by_name(Node& node, const NodeInfo& report);
  void adopt_sources(Node& node, std::vector<Source> sources, const std::string& likely_file);
  void place_by_name();
  void guess_children(const Node& parent, std::vector<Source> sources);
  void complete(const Node& node);

  std::vector<FileScan> m_scans;
  /// Empty unless linking has anything to do.
  std::vector<FileScan> m_linked;
  std::deque<Node> m_nodes;
  std::unordered_map<std::string_view, Node*> m_by_id;
  std::unordered_map<const Node*, Candidates> m_candidates;
  /// Top-level floating declarations, which can locate a node at any depth.
  Candidates m_floating;
  bool m_goes_by_name = false;
  /// The files that are nodes.
  std::unordered_map<std::string_view, Source> m_files;
  /// The nodes that come from a pattern or a loop in those files.
  std::unordered_set<const Node*> m_generated;
  /// The nodes that each floating declaration locates, guessed ones included.
  std::unordered_map<const Declaration*, Nodes> m_located;
  /// The floating tests at or below each id that they would have under their file. Made on demand.
  mutable std::unordered_map<std::string, std::vector<const Declaration*>> m_aliases;
  std::vector<const Node*> m_changed;
  std::unordered_set<const Node*> m_is_changed;
  Strings m_removed;
};

}  // namespace assay
