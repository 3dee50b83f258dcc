#include "engine/affected/affected_tests.hpp"

#include <algorithm>

namespace assay {
namespace {

using NodeSet = std::unordered_set<const Node*>;

/// Returns whether a node holds spared tests and nothing else, and then leaves it to the caller.
bool gather_spared(const Node& node, const NodeSet& tests, Strings& ids) {
  if (tests.contains(&node)) {
    return true;
  }
  Strings whole;
  for (const Node* child : node.children) {
    if (gather_spared(*child, tests, ids)) {
      whole.push_back(child->id);
    }
  }
  if (node.kind == Kind::group && node.parent != nullptr && !whole.empty() &&
      whole.size() == node.children.size()) {
    return true;
  }
  append(ids, whole);
  return false;
}

}  // namespace

Strings topmost_ids(const Node& root, const NodeSet& tests) {
  Strings ids;
  gather_spared(root, tests, ids);
  return ids;
}

void choose_after_all(AffectedTests& affected_tests, const Tree& tree, const Choices& choices) {
  NodeSet spared;
  const std::function<void(const Node*)> add_tests = [&](const Node* node) {
    if (node != nullptr && node->kind == Kind::group) {
      std::ranges::for_each(node->children, add_tests);
    } else if (node != nullptr && !choices.contains(node->id)) {
      spared.insert(node);
    }
  };
  for (const std::string& id : affected_tests.spared) {
    add_tests(tree.find(id));
  }
  affected_tests.spared = topmost_ids(tree.root(), spared);
  affected_tests.chosen.insert(choices.begin(), choices.end());
  std::erase_if(affected_tests.pending,
                [&](const auto& each) { return choices.contains(each.first); });
}

AffectedTests narrowed(AffectedTests affected_tests, const Tree& tree,
                       const std::function<bool(const AffectedReason&)>& stays) {
  NodeSet spared;
  for (const std::string& id : affected_tests.spared) {
    spared.insert(tree.find(id));
  }
  std::erase_if(affected_tests.chosen, [&](const auto& choice) {
    return !stays(choice.second) && spared.insert(tree.find(choice.first)).second;
  });
  affected_tests.spared = topmost_ids(tree.root(), spared);
  return affected_tests;
}

}  // namespace assay
