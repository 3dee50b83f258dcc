// The part of Tree for declarations that go by name alone (`FileScan::by_name`).
#include <algorithm>
#include <map>
#include <ranges>

#include "model/tree/id.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// The nearest declarations win: its name in its parent, or anywhere; then a template that makes
/// its name; then a group whose name is not known.
std::vector<Tree::Source> Tree::sources_by_name(const Node& node, Kind kind) const {
  std::vector<Source> found;
  const auto own_candidates = m_candidates.find(node.parent);
  const auto gather = [&](std::string_view key, const auto& accepts) {
    for (const Candidates* candidates :
         {own_candidates == m_candidates.end() ? nullptr : &own_candidates->second, &m_floating}) {
      if (candidates == nullptr || !found.empty()) {
        continue;
      }
      const auto [begin, end] = candidates->equal_range(key);
      for (const auto& [ignored, source] : std::ranges::subrange(begin, end)) {
        if (accepts(*source.declaration)) {
          found.push_back(source);
        }
      }
    }
  };
  // A test with rows is reported as a group.
  const auto can_be_it = [&](const Declaration& each) {
    return each.kind == kind || each.covers_children;
  };
  gather(node.key, [&](const Declaration& each) { return !each.computed && can_be_it(each); });
  gather({}, [&](const Declaration& each) {
    return !each.pattern.empty() && can_be_it(each) && fits_title(node.key, each.pattern);
  });
  gather({}, [&](const Declaration& each) {
    return each.computed && each.pattern.empty() && each.kind == kind;
  });
  return found;
}

void Tree::attach_by_name(Node& node, const NodeInfo& report) {
  const Declaration* above = node.parent->declaration;
  if (above == nullptr || !above->covers_children) {
    adopt_sources(node, sources_by_name(node, report.kind), report.location.file);
  }
}

void Tree::adopt_sources(Node& node, std::vector<Source> sources, const std::string& likely_file) {
  if (sources.empty()) {
    return;
  }
  std::ranges::sort(sources, {}, [&](const Source& source) {
    return std::tuple(source.declaration->only_locates, source.scan->file != likely_file,
                      source.scan, source.declaration->line);
  });
  for (const Source& source : sources) {
    node.is_spread = node.is_spread ||
                     (source.scan != sources.front().scan && !source.declaration->only_locates);
    for (const Declaration& child : source.declaration->children) {
      m_candidates[&node].emplace(candidate_key(child), Source{&child, source.scan});
    }
  }
  // Tests of one name take its declarations in turn.
  const bool is_group = sources.front().declaration->kind == Kind::group;
  const Source& own_source =
      sources[is_group ? 0 : std::min<std::size_t>(node.occurrence, sources.size()) - 1];
  if (!own_source.declaration->computed || !own_source.declaration->pattern.empty()) {
    locate(node, own_source);
  }
}

/// What locates nothing goes where the topmost of the others are: in the root, or in each target
/// framework.
void Tree::place_by_name() {
  std::map<std::size_t, Nodes> homes;
  std::unordered_set<std::string_view> located_groups;
  std::vector<Source> unplaced;
  for (const auto& [key, source] : m_floating) {
    const Nodes& nodes = m_located[source.declaration];
    for (const Node* node : nodes) {
      Nodes& level = homes[depth_of(node->id)];
      if (std::ranges::count(level, node->parent) == 0) {
        level.push_back(node->parent);
      }
    }
    if (nodes.empty()) {
      unplaced.push_back(source);
    } else if (source.declaration->kind == Kind::group) {
      located_groups.insert(key);
    }
  }
  std::erase_if(unplaced, [&](const Source& source) {
    return source.declaration->kind == Kind::group &&
           located_groups.contains(source.declaration->key);
  });
  for (const Node* home : homes.empty() ? Nodes{&root()} : homes.begin()->second) {
    guess_children(*home, unplaced);
  }
  complete(root());
}

/// Adds what is declared within each group and is not there yet.
void Tree::complete(const Node& node) {
  if (const auto candidates = m_candidates.find(&node); candidates != m_candidates.end()) {
    const auto sources = std::views::values(candidates->second);
    guess_children(node, {sources.begin(), sources.end()});
  }
  for (const Node* child : node.children) {
    complete(*child);
  }
}

void Tree::guess_children(const Node& parent, std::vector<Source> sources) {
  // What a runner has in one target framework is not missing from another, but left out.
  std::erase_if(sources, [&](const Source& source) {
    const Declaration& declaration = *source.declaration;
    return declaration.computed || declaration.only_locates ||
           std::ranges::any_of(m_located[&declaration], &Node::confirmed);
  });
  std::ranges::sort(sources, {}, [](const Source& source) {
    return std::tuple(source.scan, source.declaration->line, source.declaration);
  });
  // Groups of one name are one node. Tests are not.
  std::vector<std::pair<int, std::vector<Source>>> nodes;
  std::unordered_map<std::string_view, std::size_t> groups;
  std::unordered_map<std::string_view, int> occurrences;
  for (const Source& source : sources) {
    const Declaration& declaration = *source.declaration;
    const std::size_t index = declaration.kind == Kind::group
                                  ? groups.emplace(declaration.key, nodes.size()).first->second
                                  : nodes.size();
    if (index == nodes.size()) {
      nodes.emplace_back().first = ++occurrences[declaration.key];
    }
    nodes[index].second.push_back(source);
  }
  for (auto& [occurrence, declared] : nodes) {
    const std::string& key = declared.front().declaration->key;
    if (std::string id = child_id(parent.id, key, occurrence); find(id) == nullptr) {
      adopt_sources(add(parent, std::move(id), key, occurrence), std::move(declared), "");
    }
  }
}

}  // namespace assay
