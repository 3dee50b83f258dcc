#include "model/tree/tree.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>

#include "model/tree/id.hpp"

namespace assay {
namespace {

/// The first number that is not taken, where those that are have no gaps.
template <class IsTaken>
int first_free(const IsTaken& is_taken) {
  int taken = 0;
  int free = 1;
  while (is_taken(free)) {
    taken = std::exchange(free, 2 * free);
  }
  while (free - taken > 1) {
    const int middle = std::midpoint(taken, free);
    (is_taken(middle) ? taken : free) = middle;
  }
  return free;
}

}  // namespace

std::string_view Tree::candidate_key(const Declaration& declaration) {
  return declaration.computed ? std::string_view() : declaration.key;
}

Tree::Tree(std::string id, std::string label, std::vector<FileScan> scans,
           std::vector<NodeRecord> records, Linker link)
    : m_scans(std::move(scans)) {
  Node& root = m_nodes.emplace_back();
  root.id = std::move(id);
  root.label = std::move(label);
  root.confirmed = true;
  m_by_id.emplace(root.id, &root);

  std::ranges::sort(m_scans, {},
                    [](const FileScan& scan) { return std::tie(scan.rank, scan.file); });
  if (link != nullptr && !std::ranges::all_of(m_scans, &std::string::empty, &FileScan::facts)) {
    link(m_linked = m_scans);
  }
  for (const FileScan& scan : linked()) {
    m_goes_by_name = m_goes_by_name || scan.by_name;
    for (const Declaration& declaration : scan.declarations) {
      if (scan.is_node) {
        m_files.emplace(scan.file, Source{&declaration, &scan});
      } else if (scan.floating) {
        m_floating.emplace(scan.by_name ? candidate_key(declaration) : declaration.key,
                           Source{&declaration, &scan});
      } else {
        declare(root, {&declaration, &scan});
      }
    }
  }
  place_files();
  restore(std::move(records));
}

NodeInfo Tree::report_of(const Node& node) const {
  // A declaration's lines are not stored, as the next scan gives them. A generated node keeps
  // one, to tell which declaration was its own.
  const bool is_generated = m_generated.contains(&node);
  const bool keeps_line = node.declaration == nullptr || is_generated;
  return {.key = node.key,
          .occurrence = node.occurrence,
          .label = node.label,
          .kind = node.kind,
          .description = node.description,
          .handle = node.handle,
          .location = keeps_line ? node.location : Location{.file = node.location.file},
          .tags = node.tags};
}

const Node* Tree::find(std::string_view id) const {
  const auto found = m_by_id.find(id);
  return found == m_by_id.end() ? nullptr : found->second;
}

Node& Tree::own(const Node& node) {
  return const_cast<Node&>(node);  // Every node lives in m_nodes; only callers see it as const.
}

Node& Tree::add(const Node& parent, std::string id, std::string_view key, int occurrence) {
  Node& node = m_nodes.emplace_back();
  node.id = std::move(id);
  node.key = key;
  node.label = key;
  node.occurrence = occurrence;
  node.parent = &own(parent);
  node.parent->children.push_back(&node);
  m_by_id.emplace(node.id, &node);
  return node;
}

void Tree::locate(Node& node, Source source) {
  const Declaration& declaration = *source.declaration;
  node.declaration = &declaration;
  node.kind = declaration.kind;
  node.description = declaration.description;
  node.location = {declaration.file.empty() ? source.scan->file : declaration.file,
                   declaration.line, declaration.end_line};
  if (!declaration.label.empty()) {
    node.label = declaration.label;
  }
  if (source.scan->floating) {
    m_located[&declaration].push_back(&node);
  }
}

void Tree::declare(const Node& parent, Source source) {
  const Declaration& declaration = *source.declaration;
  if (declaration.computed) {
    m_candidates[&parent].emplace(candidate_key(declaration), source);
    return;
  }
  int occurrence = 1;
  std::string id = child_id(parent.id, declaration.key, occurrence);
  if (m_by_id.contains(id)) {
    occurrence = first_free(
        [&](int each) { return m_by_id.contains(child_id(parent.id, declaration.key, each)); });
    id = child_id(parent.id, declaration.key, occurrence);
  }
  unfold(add(parent, std::move(id), declaration.key, occurrence), source);
}

void Tree::unfold(Node& node, Source source) {
  locate(node, source);
  for (const Declaration& child : source.declaration->children) {
    declare(node, {&child, source.scan});
  }
}

void Tree::restore(std::vector<NodeRecord> records) {
  std::vector<std::pair<std::size_t, const NodeRecord*>> parents_first;
  parents_first.reserve(records.size());
  for (const NodeRecord& record : records) {
    parents_first.emplace_back(depth_of(record.id), &record);
  }
  std::ranges::sort(parents_first);
  for (const auto& [depth, record] : parents_first) {
    const Node* parent = find(record->parent);
    if (!record->confirmed || parent == nullptr) {
      continue;
    }
    const bool was_generated = record->declared && record->report.location.line > 0;
    const Node& node = take(*parent, record->report,
                            was_generated ? std::optional(LineMatch::nearest) : std::nullopt);
    if (record->declared && node.declaration == nullptr) {
      remove(node);
    }
  }
  place_guesses();
  withdraw_placeholders(root());
  place_files();
  m_changed.clear();
  m_is_changed.clear();
  m_removed.clear();
  for (NodeRecord& record : records) {
    if (const Node* node = find(record.id)) {
      own(*node).last = record.last;
      if (m_generated.contains(node) && node->location.line != record.report.location.line) {
        mark_changed(*node);
      }
    } else {
      m_removed.push_back(std::move(record.id));
    }
  }
}

const Node& Tree::confirm(const Node& parent, const NodeInfo& report) {
  return take(parent, report, LineMatch::within);
}

const Node& Tree::take(const Node& parent, const NodeInfo& report, std::optional<LineMatch> match) {
  std::string id = child_id(parent.id, report.key, report.occurrence);
  const Node* known = find(id);
  Node& node =
      known != nullptr ? own(*known) : add(parent, std::move(id), report.key, report.occurrence);
  const NodeInfo before = node.confirmed ? report_of(node) : NodeInfo();
  if (known == nullptr && m_goes_by_name) {
    attach_by_name(node, report);
  } else if (known == nullptr && m_files.empty()) {
    attach_source(node, report);
  } else if (known == nullptr) {
    attach_in_file(node, report, match);
  }
  node.kind = report.kind;
  node.handle = report.handle;
  node.tags = report.tags;
  // Titles in files are shown as they are written, so only a runner has more to say of them.
  if (node.declaration == nullptr || !m_files.empty() ||
      (m_goes_by_name && node.declaration->label.empty())) {
    node.label = report.label.empty() ? report.key : report.label;
  }
  if (node.declaration == nullptr) {
    const bool covered = parent.declaration != nullptr && parent.declaration->covers_children;
    node.description = report.description;
    node.location = covered ? parent.location : report.location;
  }
  if (!std::exchange(node.confirmed, true) || report_of(node) != before) {
    mark_changed(node);
  }
  return node;
}

/// Follows the declarations down with the node's ancestors, so the longest match wins. Without
/// one, floating declarations may start a match here.
void Tree::attach_source(Node& node, const NodeInfo& report) {
  std::vector<Source> sources;
  const auto gather = [&](const Candidates& candidates, std::string_view key) {
    const auto [begin, end] = candidates.equal_range(key);
    for (const auto& [ignored, source] : std::ranges::subrange(begin, end)) {
      // A group, unlike a test, can be spread over files.
      const bool is_group = source.declaration->kind == Kind::group;
      if (is_group ? report.kind == Kind::group
                   : report.location.file.empty() || report.location.file == source.scan->file) {
        sources.push_back(source);
      }
    }
  };
  if (const auto inherited = m_candidates.find(node.parent); inherited != m_candidates.end()) {
    gather(inherited->second, node.key);
    if (sources.empty()) {
      gather(inherited->second, {});
    }
  }
  if (sources.empty()) {
    gather(m_floating, node.key);
  }
  for (const Source& source : sources) {
    for (const Declaration& child : source.declaration->children) {
      m_candidates[&node].emplace(candidate_key(child), Source{&child, source.scan});
    }
  }
  if (sources.empty() || sources.front().declaration->computed) {
    return;
  }
  locate(node, std::ranges::min(sources, {}, [&](const Source& source) {
           const Declaration& declaration = *source.declaration;
           return std::tuple(source.scan->file != report.location.file,
                             locates_a_child(declaration, *node.parent), source.scan,
                             declaration.line);
         }));
}

/// Namesakes take their declarations in turn.
bool Tree::locates_a_child(const Declaration& declaration, const Node& parent) const {
  const auto located = m_located.find(&declaration);
  return located != m_located.end() &&
         std::ranges::count(located->second, &parent, &Node::parent) > 0;
}

void Tree::confirm_only(const Node& parent, const std::vector<ListedNode>& children) {
  withdraw_guesses();
  apply(parent, children);
  place_guesses();
  withdraw_placeholders(parent);
  if (parent.declaration == nullptr) {
    place_files();
  }
}

void Tree::close_account(const Node& parent, const std::function<bool(const Node&)>& is_gone) {
  retract_children(parent, is_gone);
  withdraw_placeholders(parent);
  if (parent.declaration == nullptr) {
    place_files();
  }
}

void Tree::apply(const Node& parent, const std::vector<ListedNode>& children) {
  std::unordered_set<const Node*> listed;
  for (const ListedNode& child : children) {
    const Node& node = confirm(parent, child.report);
    listed.insert(&node);
    if (child.children) {
      apply(node, *child.children);
    }
  }
  retract_children(parent, [&](const Node& child) { return !listed.contains(&child); });
}

void Tree::retract_children(const Node& parent, const std::function<bool(const Node&)>& is_gone) {
  std::erase_if(own(parent).children, [&](Node* child) {
    if ((!child->confirmed && !child->last) || !is_gone(*child)) {
      return false;
    }
    if (child->declaration == nullptr || m_located.contains(child->declaration) ||
        m_generated.contains(child)) {
      forget(*child);
      return true;
    }
    child->confirmed = false;
    child->last.reset();
    m_is_changed.erase(child);
    m_removed.push_back(child->id);
    retract_children(*child, [](const Node&) { return true; });
    return false;
  });
}

void Tree::remove(const Node& node) {
  // Restoring removes many, and each is the last that was added.
  std::vector<Node*>& siblings = node.parent->children;
  siblings.erase(std::ranges::find(siblings.rbegin(), siblings.rend(), &node).base() - 1);
  forget(node);
}

void Tree::forget(const Node& top) {
  for_each_node(top, [&](const Node& node) {
    m_by_id.erase(node.id);
    m_candidates.erase(&node);
    m_generated.erase(&node);
    m_is_changed.erase(&node);
    if (const auto located = m_located.find(node.declaration); located != m_located.end()) {
      std::erase(located->second, &node);
    }
    if (node.confirmed || node.last) {
      m_removed.push_back(node.id);
    }
  });
}

void Tree::set_result(const Node& node, const LastResult& result) {
  // Until now, the store may have had no reason to know a provisional node or the root.
  if (!std::exchange(own(node).last, result)) {
    mark_changed(node);
  }
}

void Tree::clear_result(const Node& node) {
  own(node).last.reset();
}

void Tree::mark_changed(const Node& node) {
  if (m_is_changed.insert(&node).second) {
    m_changed.push_back(&node);
  }
}

NodeRecord Tree::record_of(const Node& node) const {
  return {.id = node.id,
          .parent = node.parent == nullptr ? "" : node.parent->id,
          .report = report_of(node),
          .confirmed = node.confirmed,
          .declared = node.declaration != nullptr,
          .last = node.last};
}

std::vector<NodeRecord> Tree::records() const {
  std::vector<NodeRecord> records;
  for_each_node(root(), [&](const Node& node) {
    if (node.confirmed || node.last) {
      records.push_back(record_of(node));
    }
  });
  return records;
}

std::vector<SourceDiagnostic> Tree::remarks() const {
  std::set<SourceDiagnostic> found;
  for (const FileScan& scan : linked()) {
    found.insert(scan.remarks.begin(), scan.remarks.end());
  }
  for_each_node(root(), [&](const Node& node) {
    if (node.declaration != nullptr && node.declaration->marker == Marker::focus) {
      found.insert({SourceDiagnostic::Topic::focus,
                    {node.location.file, node.declaration->line},
                    "this is focused, so other tests are skipped and `assay run --ci` fails"});
    }
  });
  std::vector<SourceDiagnostic> remarks(found.begin(), found.end());
  std::ranges::stable_sort(remarks, {}, &SourceDiagnostic::location);
  return remarks;
}

TreeChanges Tree::take_changes() {
  TreeChanges changes{.removed = std::exchange(m_removed, {})};
  for (const Node* node : std::exchange(m_changed, {})) {
    if (m_is_changed.erase(node) > 0) {
      changes.written.push_back(record_of(*node));
    }
  }
  return changes;
}

}  // namespace assay
