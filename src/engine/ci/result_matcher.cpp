#include "engine/ci/result_matcher.hpp"

#include <algorithm>
#include <numeric>

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

NodeInfo report_in(std::string_view id) {
  const std::string_view segment = last_segment(id);
  const auto at = std::min(segment.find('@'), segment.size());
  return {.key = percent_decoded(segment.substr(0, at)),
          .occurrence = parse_int(segment.substr(std::min(at + 1, segment.size()))).value_or(1)};
}

void confirm_with_parents(Tree& tree, const Node& node) {
  if (!node.confirmed) {
    confirm_with_parents(tree, *node.parent);
    tree.confirm(*node.parent, {.key = node.key,
                                .occurrence = node.occurrence,
                                .label = node.label,
                                .kind = node.kind,
                                .location = node.location});
  }
}

/// Whether a runner has had it. Otherwise its id may be a guess of the other machine's.
bool has_run(const TestResult& result) {
  return result.reason != Reason::build && result.reason != Reason::not_run;
}

/// How many of the things that set a node apart from its namesakes the text names.
int likeness(const Node& node, const std::string& origin) {
  const std::string& file = node.location.file;
  int score = !file.empty() && contains(origin, name_of(file)) ? 1 : 0;
  score += !file.empty() && contains(origin, file) ? 1 : 0;
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    score +=
        contains(origin, "/" + above->label + "/") || contains(origin, "/" + above->label + ".")
            ? 1
            : 0;
  }
  return score;
}

}  // namespace

ResultMatcher::ResultMatcher(const std::vector<LoadedProject>& projects, std::string root,
                             Fits fits)
    : m_projects(projects), m_root(std::move(root)), m_fits(std::move(fits)) {
  for (const LoadedProject& project : projects) {
    m_by_id.emplace(project.id(), &project);
  }
}

std::vector<Placement> ResultMatcher::place(const ImportedRun& report) {
  // A parent's name is shorter than its children's, which need its node.
  std::vector<std::size_t> order(report.tests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    return report.tests[index].id.size() + report.tests[index].name.name.size();
  });
  m_uses.clear();
  std::vector<Placement> placements(order.size());
  for (const std::size_t index : order) {
    const ReportedTest& test = report.tests[index];
    Placement& placed = placements[index] =
        test.id.empty() ? place_by_name(test) : place_by_id(test);
    placed.test = &test;
    const Node& shown = placed.shown == nullptr ? stray_for(test) : *placed.shown;
    const int use = test.id.empty() && shown.parent != nullptr ? ++m_uses[&shown] : 1;
    placed.shown =
        use == 1 || report.repeats_tests
            ? &shown
            : &stray(shown.parent, fmt::format("{}@{}", shown.id, use), shown.label, shown.kind);
  }
  return placements;
}

Placement ResultMatcher::place_by_id(const ReportedTest& test) {
  const auto project = m_by_id.find(lineage_of(test.id).front());
  if (project == m_by_id.end()) {
    return {};
  }
  Tree& tree = *project->second->tree;
  if (const Node* node =
          has_run(test.result) ? learn(*project->second, test) : tree.find(test.id)) {
    return {.shown = node, .home = node, .tree = &tree};
  }
  const Nodes located = has_run(test.result) ? Nodes() : tree.resolve(test.id);
  return {.home = located.empty() ? nullptr : located.front(), .tree = &tree};
}

const Node* ResultMatcher::learn(const LoadedProject& project, const ReportedTest& test) {
  Tree& tree = *project.tree;
  const auto ids = lineage_of(test.id);
  const std::string& file = test.result.location.file;
  const Node* node = &tree.root();
  for (std::size_t level = 1; level < ids.size(); ++level) {
    if (const Node* known = tree.find(ids[level])) {
      node = known;
      continue;
    }
    // The report may be of another revision.
    if (node->kind == Kind::group &&
        (project.ecosystem->scan_is_complete ||
         (!file.empty() && !is_absolute(file) && !is_file(join_path(m_root, file))))) {
      return nullptr;
    }
    NodeInfo report = report_in(ids[level]);
    const bool is_last = level + 1 == ids.size();
    report.kind = is_last ? test.kind : node->kind;
    report.label = test.path.size() == ids.size() ? test.path[level] : "";
    report.location = is_last && !is_bad(test.result.verdict) ? test.result.location : Location();
    confirm_with_parents(tree, *node);
    node = &tree.confirm(*node, report);
  }
  confirm_with_parents(tree, *node);
  return node;
}

void ResultMatcher::index(const LoadedProject& project, const Node& node) {
  const ReportNameRules* naming = project.ecosystem->report_names;
  if (naming == nullptr) {
    return;
  }
  auto entry = std::ranges::find(m_indexes, naming, [](const auto& each) { return each.first; });
  Index& names =
      (entry == m_indexes.end() ? m_indexes.emplace_back(naming, Index()) : *entry).second;
  for (std::string& name : naming->names_of(node)) {
    names[std::move(name)].push_back({&project, &node});
  }
}

std::optional<ResultMatcher::Candidate> ResultMatcher::choose(std::vector<Candidate> candidates,
                                                              const ReportedTest& test) {
  if (candidates.size() == 1) {
    return candidates.front();
  }
  const std::string origin = with_slashes(test.name.origin);
  const auto score = [&](const Candidate& each) { return likeness(*each.node, origin); };
  if (m_fits) {
    return std::ranges::min(candidates, {}, [&](const Candidate& each) {
      return std::tuple(m_uses[each.node], -score(each), !m_fits(*each.node, test));
    });
  }
  const int best = score(std::ranges::max(candidates, {}, score));
  std::erase_if(candidates, [&](const Candidate& each) { return score(each) < best; });
  const Node* parent = candidates.front().node->parent;
  if (std::ranges::any_of(candidates,
                          [&](const Candidate& each) { return each.node->parent != parent; })) {
    return std::nullopt;
  }
  // Siblings of one name take turns.
  return std::ranges::min(candidates, {}, [&](const Candidate& each) { return m_uses[each.node]; });
}

Placement ResultMatcher::place_by_name(const ReportedTest& test) {
  if (m_indexes.empty()) {
    for (const LoadedProject& project : m_projects) {
      for_each_node(project.tree->root(), [&](const Node& node) { index(project, node); });
    }
  }
  for (const auto& [naming, names] : m_indexes) {
    for (const auto& [name, child] : naming->candidates_for(test.name)) {
      const auto found = names.find(name);
      if (found == names.end()) {
        continue;
      }
      const auto chosen = choose(found->second, test);
      if (!chosen) {
        return {};
      }
      const auto [project, node] = *chosen;
      Tree& tree = *project->tree;
      if (!project->ecosystem->scan_is_complete) {
        // A group has no pass of its own, but CTest counts a whole program as one test.
        const bool is_whole_program = node->kind == Kind::group && !is_bad(test.result.verdict);
        const std::string& key = child.empty() && is_whole_program ? node->key : child;
        const Node& shown =
            key.empty() ? *node : stray(node, child_id(node->id, key, 1), key, Kind::test);
        return {.shown = &shown, .home = node, .tree = &tree};
      }
      // Here the source gives each test its true place, and a suite all of its methods.
      if (!child.empty() && node->kind == Kind::group) {
        return {};
      }
      confirm_with_parents(tree, *node);
      const Node& own = child.empty() ? *node : tree.confirm(*node, {.key = child});
      if (!child.empty()) {
        index(*project, own);
      }
      return {.shown = &own, .home = &own, .tree = &tree};
    }
  }
  return {};
}

const Node& ResultMatcher::stray(const Node* parent, const std::string& id, std::string_view label,
                                 Kind kind) {
  // The parent is only read, and does not know of it.
  return m_strays
      .try_emplace(id, Node{.id = id,
                            .label = std::string(label),
                            .kind = kind,
                            .parent = const_cast<Node*>(parent)})
      .first->second;
}

const Node& ResultMatcher::stray_for(const ReportedTest& test) {
  std::string id = test.id;
  if (id.empty()) {
    id = project_id({"import", test.path.front().empty() ? "." : test.path.front()});
    for (const std::string& label : std::span(test.path).subspan(1)) {
      id = child_id(id, label, 1);
    }
  }
  const auto ids = lineage_of(id);
  const auto project = m_by_id.find(ids.front());
  const Node* node = nullptr;
  for (std::size_t level = 0; level < ids.size(); ++level) {
    const Node* known =
        project == m_by_id.end() ? nullptr : project->second->tree->find(ids[level]);
    const bool has_label = level == 0 ? !test.path.empty() : test.path.size() == ids.size();
    node = known != nullptr ? known
                            : &stray(node, std::string(ids[level]),
                                     has_label ? test.path[level] : report_in(ids[level]).key,
                                     level + 1 == ids.size() ? test.kind : Kind::group);
  }
  return *node;
}

}  // namespace assay
