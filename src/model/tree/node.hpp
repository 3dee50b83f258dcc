#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay {

enum class Kind : std::uint8_t { group, test, bench, fuzz };

std::string_view name_of(Kind kind);
Kind kind_named(std::string_view name);

/// What a runner says about a node.
struct NodeInfo {
  /// Identifies the node among its siblings. The framework normalises it.
  std::string key;
  /// Tells apart siblings with one key, from 1.
  int occurrence = 1;
  /// Defaults to the key.
  std::string label;
  Kind kind = Kind::test;
  std::string description;
  /// Whatever the framework needs to ask its runner for this node.
  std::string handle;
  Location location;
  /// Its labels, categories or tags. They hold for all below it.
  Strings tags;

  bool operator==(const NodeInfo&) const = default;
};

/// A runner's complete account of a node and of what it holds.
struct ListedNode {
  NodeInfo report;
  /// Absent when the children are learned by running it.
  std::optional<std::vector<ListedNode>> children;
};

struct Declaration;

struct Node {
  std::string id;
  std::string key;
  int occurrence = 1;
  std::string label;
  Kind kind = Kind::group;
  std::string description;
  std::string handle;
  Location location;
  Strings tags;
  /// A runner has reported it. Otherwise it is provisional: only the source suggests it.
  bool confirmed = false;
  const Declaration* declaration = nullptr;
  /// Other files declare this group too.
  bool is_spread = false;
  std::optional<LastResult> last;
  Node* parent = nullptr;
  std::vector<Node*> children;

  /// The labels from the root down.
  [[nodiscard]] Strings path() const;
  /// Whether this is `other` or lies below it.
  [[nodiscard]] bool is_within(const Node& other) const;
  [[nodiscard]] const Node& root() const;
  /// Its last duration, or a guess that lets the number of tests order work that has never run.
  [[nodiscard]] Duration expected_duration() const;
};

using Nodes = std::vector<const Node*>;

Duration expected_duration(const Nodes& tests);

/// Whether its last result is a failure or an error.
inline bool has_failed(const Node& node) {
  return node.last && is_bad(node.last->verdict);
}

/// The same, for it or for anything below it.
inline bool holds_failure(const Node* node) {
  return has_failed(*node) || std::ranges::any_of(node->children, holds_failure);
}

/// The ancestor, or the test itself, that its runner lists.
const Node& top_level_test(const Node& test);

/// Calls `visit` on a node and all below it, parents first.
template <class Visit>
void for_each_node(const Node& node, const Visit& visit) {
  visit(node);
  for (const Node* child : node.children) {
    for_each_node(*child, visit);
  }
}

}  // namespace assay
