// The part of Tree for files that are nodes themselves, with titles that may be generated.

#include <algorithm>

#include "model/tree/id.hpp"
#include "model/tree/tree.hpp"

namespace assay {
namespace {

bool is_placeholder(const Node& node) {
  return !node.confirmed && node.declaration != nullptr && !node.declaration->pattern.empty();
}

/// Whether a node goes by a part of an id, or did before its runner named it.
bool answers_to(const Node& node, std::string_view segment) {
  return last_segment(node.id) == segment ||
         (node.declaration != nullptr && !node.declaration->pattern.empty() &&
          last_segment(child_id("", node.declaration->key, 1)) == segment);
}

}  // namespace

void Tree::attach_in_file(Node& node, const NodeInfo& report, std::optional<LineMatch> match) {
  const Node& parent = *node.parent;
  if (parent.declaration == nullptr) {
    const auto file = m_files.find(node.key);
    if (file != m_files.end() && report.kind == Kind::group && parent.location.file.empty()) {
      unfold(node, file->second);
    }
  } else if (const auto* generator =
                 match ? generator_of(report, *parent.declaration, *match) : nullptr) {
    m_generated.insert(&node);
    unfold(node, {generator, m_files.at(parent.location.file).scan});
  }
}

void Tree::withdraw_placeholders(const Node& scope) {
  if (m_files.empty()) {
    return;
  }
  std::unordered_set<const Declaration*> generating;
  for (const Node* child : scope.children) {
    if (child->confirmed && !child->children.empty()) {
      withdraw_placeholders(*child);
    }
    if (m_generated.contains(child)) {
      generating.insert(child->declaration);
    }
  }
  for (const Node* child : Nodes(scope.children.begin(), scope.children.end())) {
    if (is_placeholder(*child) && generating.contains(child->declaration)) {
      remove(*child);
    }
  }
}

void Tree::place_files() {
  if (m_files.empty()) {
    return;
  }
  Nodes groups;
  std::ranges::copy_if(root().children, std::back_inserter(groups),
                       [](const Node* child) { return child->declaration == nullptr; });
  for (const FileScan& scan : m_scans) {
    if (!m_files.contains(scan.file)) {
      continue;
    }
    const bool is_elsewhere = std::ranges::any_of(groups, [&](const Node* group) {
      return find(child_id(group->id, scan.file, 1)) != nullptr;
    });
    const bool needs_guess = !is_elsewhere && !scan.declarations.front().children.empty();
    const Node* own_place = find(child_id(root().id, scan.file, 1));
    if (own_place == nullptr && needs_guess) {
      declare(root(), m_files.at(scan.file));
    } else if (own_place != nullptr && !own_place->confirmed && !needs_guess) {
      remove(*own_place);
    }
  }
}

void Tree::prune(const Node& group) {
  for (const Node* child : Nodes(group.children.begin(), group.children.end())) {
    if (child->kind == Kind::group && child->confirmed) {
      prune(*child);
      if (child->children.empty() && !child->last) {
        remove(*child);
      }
    }
  }
}

Nodes Tree::resolve_in_files(std::string_view id) const {
  if (!consume(id, root().id) || !consume(id, "::")) {
    return {};
  }
  Nodes found{&root()};
  std::ranges::copy_if(root().children, std::back_inserter(found),
                       [](const Node* child) { return child->declaration == nullptr; });
  const auto parts = split(id, ':');
  for (std::size_t index = 0; index < parts.size(); index += 2) {
    for (const Node* parent : std::exchange(found, {})) {
      // Only what lies within a file can come from a pattern.
      if (parent->declaration != nullptr) {
        std::ranges::copy_if(parent->children, std::back_inserter(found),
                             [&](const Node* child) { return answers_to(*child, parts[index]); });
      } else if (const Node* child = find(parent->id + "::" + std::string(parts[index]))) {
        found.push_back(child);
      }
    }
  }
  return found;
}

}  // namespace assay
