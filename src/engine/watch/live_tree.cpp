#include "engine/watch/live_tree.hpp"

#include "engine/workspace/failure_places.hpp"

namespace assay {
namespace {

const FileScan* scan_of(const Tree& tree, const std::string& file) {
  const auto found = std::ranges::find(tree.scans(), file, &FileScan::file);
  return found == tree.scans().end() ? nullptr : &*found;
}

/// The store keeps a failure until its file is saved, so the nearest node above it shows it.
std::map<std::string, TestResult> show_hidden_failures(const Tree& saved, Tree& drafted) {
  std::map<std::string, TestResult> failures;
  for_each_node(saved.root(), [&](const Node& node) {
    if (!has_failed(node) || drafted.find(node.id) != nullptr) {
      return;
    }
    const Node* above = node.parent;
    while (drafted.find(above->id) == nullptr) {
      above = above->parent;
    }
    const Node& stand_in = *drafted.find(above->id);
    if (has_failed(stand_in)) {
      return;
    }
    drafted.set_result(stand_in, {.verdict = Verdict::failed, .inputs = node.last->inputs});
    failures[stand_in.id] = {
        .verdict = Verdict::failed,
        .message = fmt::format("{} {}. Unsaved text has renamed or removed it.", node.label,
                               name_of(node.last->verdict))};
  });
  return failures;
}

}  // namespace

Statuses LiveProject::statuses() const {
  return statuses_of(tree->root(), std::bind_front(&LiveProject::is_stale, this));
}

std::optional<TestResult> LiveProject::failure_of(const Node& node) const {
  if (const auto hidden = hidden_failures.find(node.id); hidden != hidden_failures.end()) {
    return hidden->second;
  }
  const auto found = node.last ? saved.failures->find(node.id) : saved.failures->end();
  if (found == saved.failures->end()) {
    return std::nullopt;
  }
  TestResult result = found->second;
  follow_declarations(node, result);
  return result;
}

bool LiveTree::adopt(const Snapshot& snapshot) {
  bool has_changed = std::erase_if(m_projects, [&](const auto& entry) {
                       return !snapshot.projects.contains(entry.first);
                     }) > 0;
  for (const auto& [id, saved] : snapshot.projects) {
    LiveProject& project = m_projects[id];
    has_changed = has_changed || project.saved.tree != saved.tree ||
                  project.saved.stale_inputs != saved.stale_inputs;
    if (project.saved.tree != saved.tree || project.saved.stale != saved.stale ||
        project.saved.stale_inputs != saved.stale_inputs) {
      project.saved = saved;
      m_outdated.insert(id);
    }
  }
  for (auto& [file, draft] : m_drafts) {
    place(file, draft);
  }
  return has_changed;
}

void LiveTree::place(const std::string& file, Draft& draft) const {
  Strings holders;
  for (const auto& [id, project] : m_projects) {
    if (scan_of(*project.saved.tree, file) != nullptr) {
      holders.push_back(id);
    }
  }
  if (holders != draft.projects) {
    draft = {.text = draft.text, .projects = std::move(holders)};
  }
}

void LiveTree::set_text(const std::string& file, std::string_view text) {
  const auto [entry, is_new] = m_drafts.try_emplace(file);
  entry->second.text = text;
  entry->second.is_scanned = false;
  if (is_new) {
    place(file, entry->second);
  }
}

void LiveTree::drop_text(const std::string& file) {
  if (const auto draft = m_drafts.extract(file)) {
    m_outdated.insert(draft.mapped().projects.begin(), draft.mapped().projects.end());
  }
}

void LiveTree::scan(const std::string& file, Draft& draft) {
  const ProjectSnapshot& saved = m_projects.at(draft.projects.front()).saved;
  draft.memory.turn();
  FileScan scan = saved.ecosystem->scan(file, without_bom(draft.text), &draft.memory);
  if (const FileScan* earlier = draft.scan ? &*draft.scan : scan_of(*saved.tree, file)) {
    keep_while_broken(scan, *earlier);
  }
  if (scan != draft.scan) {
    draft.scan = std::move(scan);
    m_outdated.insert(draft.projects.begin(), draft.projects.end());
  }
}

void LiveTree::rebuild(const std::string& id, LiveProject& project) {
  const Tree& saved = *project.saved.tree;
  const auto draft_of = [&](const FileScan& scan) -> const FileScan* {
    const auto draft = m_drafts.find(scan.file);
    if (draft == m_drafts.end()) {
      return nullptr;
    }
    const std::optional<FileScan>& drafted = draft->second.scan;
    return drafted && drafted != scan ? &*drafted : nullptr;
  };
  project.tree = project.saved.tree;
  project.hidden_failures.clear();
  project.version = ++m_versions;
  if (std::ranges::any_of(saved.scans(), draft_of)) {
    std::vector<FileScan> scans;
    std::ranges::transform(saved.scans(), std::back_inserter(scans), [&](const FileScan& scan) {
      const FileScan* drafted = draft_of(scan);
      return drafted == nullptr ? scan : *drafted;
    });
    const auto drafted = std::make_shared<Tree>(id, saved.root().label, std::move(scans),
                                                saved.records(), project.saved.ecosystem->linker);
    project.hidden_failures = show_hidden_failures(saved, *drafted);
    project.tree = drafted;
  }
}

const LiveTree::Projects& LiveTree::projects() {
  for (auto& [file, draft] : m_drafts) {
    if (!draft.projects.empty() && !std::exchange(draft.is_scanned, true)) {
      scan(file, draft);
    }
  }
  for (const std::string& id : std::exchange(m_outdated, {})) {
    if (const auto project = m_projects.find(id); project != m_projects.end()) {
      rebuild(id, project->second);
    }
  }
  return m_projects;
}

const LiveProject* LiveTree::project_of(const std::string& file) {
  const auto draft = m_drafts.find(file);
  return draft == m_drafts.end() || draft->second.projects.empty()
             ? nullptr
             : &projects().at(draft->second.projects.front());
}

}  // namespace assay
