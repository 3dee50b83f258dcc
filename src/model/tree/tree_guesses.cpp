// The part of Tree that shows floating declarations before a runner has said where they belong.
#include <algorithm>

#include "model/tree/id.hpp"
#include "model/tree/tree.hpp"

namespace assay {

void Tree::withdraw_guesses() {
  const auto withdraw = [&](const auto& self, Node& parent) -> void {
    std::erase_if(parent.children, [&](Node* child) {
      const bool is_guess = !child->confirmed && (child->declaration == nullptr ||
                                                  m_located.contains(child->declaration));
      if (is_guess) {
        forget(*child);
      } else {
        self(self, *child);
      }
      return is_guess;
    });
  };
  if (!m_floating.empty()) {
    withdraw(withdraw, m_nodes.front());
  }
}

/// A declaration that locates nothing goes beside the others of its file, else under the file.
void Tree::place_guesses() {
  if (m_goes_by_name) {
    place_by_name();
    return;
  }
  for (const FileScan& scan : m_scans) {
    if (!scan.floating) {
      continue;
    }
    const Node* home = home_of(scan.declarations);
    const auto get_home = [&]() -> const Node& {
      if (home == nullptr) {
        Node& file = guess(root(), scan.file);
        file.location.file = scan.file;
        home = &file;
      }
      return *home;
    };
    for (const Declaration& declaration : scan.declarations) {
      place_guess(get_home, {&declaration, &scan});
    }
  }
}

/// The node that holds a confirmed test of these declarations, at their own level.
const Node* Tree::home_of(const std::vector<Declaration>& declarations) const {
  for (const Declaration& declaration : declarations) {
    const Node* node = nullptr;
    if (declaration.kind == Kind::group) {
      node = home_of(declaration.children);
    } else if (const auto located = m_located.find(&declaration);
               located != m_located.end() && !located->second.empty()) {
      node = located->second.front();
    }
    if (node != nullptr) {
      return node->parent;
    }
  }
  return nullptr;
}

/// Groups are only made on the way to a test, hence the lazy parent.
void Tree::place_guess(const std::function<const Node&()>& parent, Source source) {
  const Declaration& declaration = *source.declaration;
  const auto get_node = [&]() -> const Node& {
    Node& node = guess(parent(), declaration.key);
    if (!node.confirmed && node.declaration == nullptr) {
      locate(node, source);
    }
    return node;
  };
  if (declaration.computed) {
    return;
  }
  if (declaration.kind != Kind::group && m_located[&declaration].empty()) {
    get_node();
  }
  for (const Declaration& child : declaration.children) {
    place_guess(get_node, {&child, source.scan});
  }
}

Node& Tree::guess(const Node& parent, std::string_view key) {
  std::string id = child_id(parent.id, key, 1);
  const Node* known = find(id);
  return known != nullptr ? own(*known) : add(parent, std::move(id), key, 1);
}

Nodes Tree::resolve(std::string_view id) const {
  if (!id.starts_with(root().id)) {
    return {};
  }
  const Node* exact = find(id);
  if (exact != nullptr && exact->confirmed) {
    return {exact};
  }
  if (!m_files.empty()) {
    return resolve_in_files(id);
  }
  if (m_aliases.empty()) {
    for (const FileScan& scan : m_scans) {
      if (scan.floating && !scan.declarations.empty()) {
        add_aliases({scan.by_name ? root().id : child_id(root().id, scan.file, 1)},
                    scan.declarations);
      }
    }
  }
  Nodes found;
  if (const auto alias = m_aliases.find(std::string(id)); alias != m_aliases.end()) {
    for (const Declaration* test : alias->second) {
      if (const auto located = m_located.find(test); located != m_located.end()) {
        found.insert(found.end(), located->second.begin(), located->second.end());
      }
    }
  }
  if (found.empty() && exact != nullptr) {
    found.push_back(exact);
  }
  return found;
}

/// `ids` are those of the file and of the groups down to these declarations.
void Tree::add_aliases(Strings ids, const std::vector<Declaration>& declarations) const {
  for (const Declaration& declaration : declarations) {
    ids.push_back(child_id(ids.back(), declaration.key, 1));
    if (declaration.kind != Kind::group) {
      for (const std::string& id : ids) {
        m_aliases[id].push_back(&declaration);
      }
    }
    add_aliases(ids, declaration.children);
    ids.pop_back();
  }
}

}  // namespace assay
