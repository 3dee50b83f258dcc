#include "model/run/picking.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "model/tree/subtests.hpp"

namespace assay {
namespace {

using Hits = std::unordered_map<const Node*, Intent>;

bool encloses(const Node& node) {
  return node.declaration != nullptr && node.declaration->encloses && !node.is_spread;
}

/// Whether asking for a node is asking for tests by name, so that their absence is an error.
bool can_be_named(const Node& node) {
  return node.kind != Kind::group || (encloses(node) && !node.confirmed);
}

/// Whether all that a node holds belongs to its place. A suite can be spread over files.
bool stands_for_children(const Node& node) {
  if (node.kind != Kind::group || encloses(node)) {
    return true;
  }
  const bool is_suite = node.declaration != nullptr && node.declaration->kind == Kind::group;
  return !is_suite && std::ranges::none_of(node.children, [&](const Node* child) {
    return child->location.file == node.location.file;
  });
}

void find_in_path(const Node& node, const std::string& path, std::vector<Pick>& found) {
  const std::string& file = node.location.file;
  if (!file.empty() && is_within(file, path) && stands_for_children(node)) {
    found.push_back({&node, file == path && can_be_named(node) ? Intent::named : Intent::implied});
    return;
  }
  for (const Node* child : node.children) {
    find_in_path(*child, path, found);
  }
}

/// Rows share the place of their test.
int lines_above(const Node& node) {
  if (node.declaration != nullptr) {
    return node.declaration->lines_above;
  }
  return node.parent != nullptr && node.parent->location == node.location
             ? lines_above(*node.parent)
             : 0;
}

/// It has no place but that of its test, which may have gained others like it.
bool is_result_of_parent(const Node& node) {
  return node.declaration == nullptr && node.parent->kind != Kind::group &&
         node.parent->location == node.location;
}

/// The nodes with the narrowest declaration around a line; of nested equals, the deepest.
void find_at_line(const Node& root, const Selector& selector, std::vector<Pick>& found) {
  int narrowest = std::numeric_limits<int>::max();
  for_each_node(root, [&](const Node& node) {
    const std::string& file = node.location.file;
    const int line = node.location.line - lines_above(node);
    const int last = std::max(node.location.line, node.location.end_line);
    if (selector.line < line || selector.line > last || last - line > narrowest ||
        file != selector.path || !stands_for_children(node) || is_result_of_parent(node)) {
      return;
    }
    if (std::exchange(narrowest, last - line) != last - line) {
      found.clear();
    }
    if (!found.empty() && node.is_within(*found.back().node)) {
      found.pop_back();
    }
    found.push_back({&node, Intent::named});
  });
}

/// Those of an id's nodes that lie within `scope`, or `scope` for those above it.
void find_by_id(const std::string& id, const Tree& tree, const Node& scope,
                std::vector<Pick>& found) {
  // Most ids lead into other files, and resolving one can take a walk.
  if (encloses(scope) && depth_of(id) > 1 && !contains(id, last_segment(scope.id))) {
    return;
  }
  for (const Node* node : tree.resolve(id)) {
    if (node->is_within(scope)) {
      found.push_back({node, Intent::named});
    } else if (scope.is_within(*node)) {
      found.push_back({&scope, Intent::implied});
    }
  }
}

std::vector<Pick> find(const Selector& selector, const Tree& tree, const ProjectName& project,
                       const Node& scope) {
  std::vector<Pick> found;
  if (selector.path.empty()) {
    find_by_id(selector.text, tree, scope, found);
  } else if (selector.line > 0) {
    find_at_line(scope, selector, found);
  } else if (is_within(project.folder, selector.path)) {
    found.push_back({&scope, Intent::implied});
  } else {
    find_in_path(scope, selector.path, found);
    // A file that has tests to run was not named for those behind an `#if`.
    if (std::ranges::any_of(found, [](const Pick& pick) { return pick.node->confirmed; })) {
      std::ranges::for_each(found, [](Pick& pick) { pick.intent = Intent::implied; });
    }
  }
  return found;
}

bool has_erred(const Node* node) {
  return node->last && node->last->verdict == Verdict::errored;
}

/// A subtest that did not answer to its name may have been renamed, which only a whole run shows.
bool may_be_gone(const Node* node) {
  return node->parent->kind != Kind::group && node->declaration == nullptr && node->last &&
         node->last->reason == Reason::not_run;
}

/// A test that failed along with some of its children is rerun through those children.
bool is_to_rerun(const Node& node) {
  const auto needs_parent = [](const Node* child) {
    return may_be_gone(child) || (holds_failure(child) && &stable_test(*child) != child);
  };
  return has_erred(&node) ||
         (node.kind != Kind::group && std::ranges::any_of(node.children, needs_parent)) ||
         (has_failed(node) && std::ranges::none_of(node.children, holds_failure));
}

class Exclusions {
 public:
  Exclusions(const Strings& ids, const Tree& tree) {
    for (const std::string& id : ids) {
      for (const Node* node : tree.resolve(id)) {
        m_nodes.insert(node);
        for (node = node->parent; node != nullptr; node = node->parent) {
          m_holders.insert(node);
        }
      }
    }
  }

  [[nodiscard]] bool cover(const Node& node) const {
    return !m_nodes.empty() &&
           (m_nodes.contains(&node) || (node.parent != nullptr && cover(*node.parent)));
  }
  [[nodiscard]] bool lie_below(const Node& node) const { return m_holders.contains(&node); }

 private:
  std::unordered_set<const Node*> m_nodes;
  std::unordered_set<const Node*> m_holders;
};

/// `text` is the node's `grep_text`. Mocha, Jest and Vitest match a name from its file's outermost
/// suite on, so `^` can mean that too.
bool has_name(const Regex& pattern, const Node& node, std::string_view text) {
  if (pattern.found_in(text)) {
    return true;
  }
  std::size_t size = node.label.size();
  const Node* above = node.parent;
  for (; above != nullptr && above->key != above->location.file; above = above->parent) {
    size += above->label.size() + 1;
  }
  return above != nullptr && above->parent != nullptr && contains(pattern.pattern(), "^") &&
         pattern.found_in(text.substr(text.size() - size));
}

bool has_any_tag(const Node& node, const Strings& wanted) {
  return std::ranges::any_of(wanted, [&](const std::string& each) {
    const std::string written = lowercase(each);
    std::string_view tag = written;
    // As a filter of `dotnet test` spells it.
    static_cast<void>(consume(tag, "category=") || consume(tag, "testcategory="));
    return std::ranges::count(node.tags, written, lowercase) +
               std::ranges::count(node.tags, tag, lowercase) >
           0;
  });
}

/// Descends until every part of the selection holds, for a node or one above it.
class Picker {
 public:
  struct Met {
    bool place;
    bool grep;
    bool failed;
    bool tag;
  };

  Picker(const Selection& selection, const Node& scope, const Hits& hits,
         const Exclusions& exclusions, std::vector<Pick>& picks)
      : m_selection(selection),
        m_scope(scope),
        m_hits(hits),
        m_exclusions(exclusions),
        m_picks(picks) {}

  void visit(const Node& node, Met met) {
    if (m_exclusions.cover(node)) {
      return;
    }
    const std::size_t parent_size = m_text.size();
    // What is left of a test may hold subtests that only its source suggests.
    const bool is_remainder = node.parent != nullptr && node.parent->kind != Kind::group &&
                              m_exclusions.lie_below(*node.parent);
    Intent intent = is_remainder ? Intent::matched : Intent::implied;
    if (const auto hit = m_hits.find(&node); hit != m_hits.end()) {
      met.place = true;
      intent = hit->second;
    }
    if (!met.grep || m_selection.skip) {
      m_text.append(node.parent == nullptr ? "" : " ").append(node.label);
    }
    const bool greps = !met.grep && is_matched(m_selection.grep, node);
    const bool fails = !met.failed && is_to_rerun(node);
    if (greps || fails) {
      met = {met.place, met.grep || greps, met.failed || fails, met.tag};
      intent = std::max(intent, Intent::matched);
    }
    met.tag = met.tag || has_any_tag(node, m_selection.tags);
    if (!is_matched(m_selection.skip, node) && !has_any_tag(node, m_selection.skipped_tags)) {
      pick_or_descend(node, met, intent);
    }
    m_text.resize(parent_size);
  }

 private:
  void pick_or_descend(const Node& node, Met met, Intent intent) {
    const bool is_sifted =
        m_selection.sifts() && node.kind == Kind::group && !node.children.empty();
    const bool is_eligible =
        met.place && met.failed && met.tag && !is_sifted && !m_exclusions.lie_below(node);
    if (!node.is_within(m_scope)) {
      const Node* next = &m_scope;
      while (next->parent != &node) {
        next = next->parent;
      }
      visit(*next, met);
    } else if (is_eligible && met.grep) {
      m_picks.push_back({&node, intent});
    } else if (is_eligible && m_selection.search && m_selection.search->reaches(node)) {
      m_picks.push_back({&node, Intent::searched});
    } else {
      for (const Node* child : node.children) {
        visit(*child, met);
      }
    }
  }

  [[nodiscard]] bool is_matched(const std::optional<Regex>& pattern, const Node& node) const {
    return pattern && has_name(*pattern, node, m_text);
  }

  const Selection& m_selection;
  const Node& m_scope;
  const Hits& m_hits;
  const Exclusions& m_exclusions;
  std::vector<Pick>& m_picks;
  std::string m_text;
};

bool fits(const Node& node, Purpose purpose) {
  if (is_staged(purpose)) {
    return node.kind == (purpose == Purpose::bench ? Kind::bench : Kind::fuzz);
  }
  return node.kind != Kind::bench;
}

void add_runnable(const Pick& pick, Purpose purpose, std::vector<Pick>& tests) {
  if (pick.node->kind == Kind::group) {
    for (const Node* child : pick.node->children) {
      add_runnable({child, can_be_named(*pick.node) ? pick.intent : Intent::implied}, purpose,
                   tests);
    }
  } else if (fits(*pick.node, purpose)) {
    tests.push_back(pick);
  }
}

}  // namespace

bool skips_subtest(const Selection& selection, const Node& node) {
  return selection.skip && node.parent != nullptr && node.parent->kind != Kind::group &&
         has_name(*selection.skip, node, grep_text(node));
}

ExclusionIndex::ExclusionIndex(const Strings& ids) {
  for (const std::string& id : ids) {
    m_ending.emplace(last_segment(id), id);
    for (std::string_view above = id; depth_of(above) > 0;
         above = above.substr(0, above.rfind("::"))) {
      m_through.emplace(last_segment(above), id);
    }
  }
}

std::optional<Selection> ExclusionIndex::narrow(const Selection& selection,
                                                const Node& scope) const {
  if (selection.excluded.empty() || !encloses(scope)) {
    return std::nullopt;
  }
  Selection narrowed{.selectors = selection.selectors,
                     .grep = selection.grep,
                     .failed = selection.failed,
                     .purpose = selection.purpose,
                     .skip = selection.skip,
                     .tags = selection.tags,
                     .skipped_tags = selection.skipped_tags};
  for (const Node* node = &scope; node != nullptr; node = node->parent) {
    const auto [first, last] =
        (node == &scope ? m_through : m_ending).equal_range(std::string(last_segment(node->id)));
    std::transform(first, last, std::back_inserter(narrowed.excluded),
                   [](const auto& each) { return each.second; });
  }
  return narrowed;
}

bool may_select(const Selection& selection, const Tree& tree, const ProjectName& project,
                const Node& group) {
  if (Exclusions(selection.excluded, tree).cover(group)) {
    return false;
  }
  return selection.selectors.empty() ||
         std::ranges::any_of(selection.selectors, [&](const Selector& selector) {
           const bool leads_into =
               selector.path.empty()
                   ? selector.text.starts_with(group.id + "::") ||
                         selector.text.starts_with(child_id(tree.root().id, group.key, 1) + "::")
                   : selector.line == 0 && !group.location.file.empty() &&
                         is_within(group.location.file, selector.path);
           return leads_into || !find(selector, tree, project, group).empty();
         });
}

Picks select(const Selection& selection, const Tree& tree, const ProjectName& project,
             const Node* scope) {
  const Node& top = scope == nullptr ? tree.root() : *scope;
  Picks picks;
  Hits hits;
  for (std::size_t index = 0; index < selection.selectors.size(); ++index) {
    auto found = find(selection.selectors[index], tree, project, top);
    std::erase_if(found, [&](const Pick& pick) {
      return selection.purpose != Purpose::look && pick.node->kind != Kind::group &&
             !fits(*pick.node, selection.purpose);
    });
    for (const auto& [node, intent] : found) {
      hits[node] = std::max(hits[node], intent);
    }
    if (!found.empty()) {
      picks.matched_selectors.push_back(index);
    }
  }
  const Exclusions exclusions(selection.excluded, tree);
  Picker(selection, top, hits, exclusions, picks.nodes)
      .visit(tree.root(), {selection.selectors.empty(), !selection.grep, !selection.failed,
                           selection.tags.empty()});
  for (const auto& [node, intent] : hits) {
    if (intent == Intent::named && node->kind != Kind::group && !selection.grep &&
        !selection.failed && !selection.sifts() && !exclusions.cover(*node)) {
      picks.named.push_back(node);
    }
  }
  return picks;
}

std::vector<Pick> runnable(const std::vector<Pick>& picks, Purpose purpose) {
  std::vector<Pick> tests;
  for (const Pick& pick : picks) {
    add_runnable(pick, purpose, tests);
  }
  return tests;
}

}  // namespace assay
