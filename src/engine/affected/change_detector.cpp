#include "engine/affected/change_detector.hpp"

#include <algorithm>

namespace assay {
namespace {

constexpr std::string_view k_unseen_change = "coverage cannot see a change of that kind";

bool is_among(const Node& test, const Strings& ids) {
  return std::ranges::any_of(ids, [&](const std::string& id) {
    return id == test.id || test.id.starts_with(id + "::") || id.starts_with(test.id + "::");
  });
}

}  // namespace

ChangeDetector::ChangeDetector(Workspace& workspace, InputHasher& hasher,
                               const LoadedProject& project)
    : m_workspace(workspace),
      m_store(workspace.store()),
      m_hasher(hasher),
      m_project(project),
      m_source_rules(*project.ecosystem->source_rules),
      m_files(workspace.fresh_files()),
      m_latest_footprint(m_store.latest_footprint(project.id())) {}

const DataDependencies* ChangeDetector::footprint(Hash key) {
  const auto [entry, is_new] = m_footprints.try_emplace(key);
  std::optional<DataDependencies>& found = entry->second;
  if (is_new) {
    found = m_store.footprint(key);
  }
  return found ? &*found : nullptr;
}

const Versions& ChangeDetector::sources(Hash footprint) {
  const auto [entry, is_new] = m_sources.try_emplace(footprint);
  if (is_new) {
    entry->second = m_store.sources(footprint);
  }
  return entry->second;
}

const Strings& ChangeDetector::data_files() {
  if (!m_data_files) {
    m_data_files = m_source_rules.files_of(m_project.project, m_files);
  }
  return *m_data_files;
}

/// What the last run wrote is no change for any test, or two that write one file would wake each
/// other for ever.
bool ChangeDetector::is_own_output(const std::string& file) {
  const DataDependencies* latest = footprint(m_latest_footprint);
  const HashedInput* written =
      latest != nullptr && latest->outputs.contains(file) ? latest->data.find(file) : nullptr;
  return written != nullptr && m_hasher.is_current(*written);
}

void ChangeDetector::add_input_changes(const InputRecord& record, Hash footprint,
                                       Changes& changes) {
  for (const HashedInput& recorded : record.inputs) {
    const Input& input = recorded.input;
    if (m_hasher.is_current(recorded) || is_own_output(input.path)) {
      continue;
    }
    if (input.shape == Input::Shape::path) {
      changes.push_back({input.path, m_source_rules.is_source(input.path)});
      continue;
    }
    const std::size_t before = changes.size();
    // Only a run that recorded coverage knows each file of a folder.
    if (const Versions& known = sources(footprint);
        !known.empty() && input.shape != Input::Shape::pattern && !is_absolute(input.path)) {
      Versions all;
      std::ranges::copy_if(known, std::inserter(all, all.end()),
                           [&](const auto& source) { return covers(input, source.first); });
      for (std::string& file : m_hasher.files_of(input)) {
        all.try_emplace(std::move(file));
      }
      for (const auto& [file, content] : all) {
        if (m_workspace.sources().of(file).content != content) {
          changes.push_back({file, m_source_rules.is_source(file)});
        }
      }
    }
    if (changes.size() == before) {
      changes.push_back({input.shape == Input::Shape::pattern ? join_path(input.path, input.filter)
                                                              : input.path + "/"});
    }
  }
}

void ChangeDetector::add_data_changes(const InputRecord& inputs, const DataDependencies& footprint,
                                      Changes& changes) {
  for (const HashedInput& recorded : footprint.data.inputs) {
    const std::string& file = recorded.input.path;
    if (!m_hasher.is_current(recorded) && !is_own_output(file)) {
      const auto readers = footprint.readers.find(file);
      changes.push_back(
          {.path = file,
           .readers = readers == footprint.readers.end() ? nullptr : &readers->second});
    }
  }
  for (const auto& [folder, names] : footprint.listings) {
    if (const auto readers = footprint.readers.find(folder);
        readers != footprint.readers.end() && m_files.listing_of(folder) != names) {
      changes.push_back({.path = folder + "/", .readers = &readers->second});
    }
  }
  const InputCover built(inputs);
  for (const std::string& file : data_files()) {
    if (footprint.data.find(file) == nullptr && !built.has(file) && !is_own_output(file)) {
      changes.push_back({file});
    }
  }
}

const Changes& ChangeDetector::since(Hash inputs, Hash footprint) {
  const auto [entry, is_new] = m_changes.try_emplace({inputs, footprint});
  if (is_new) {
    const auto record = m_store.inputs(m_project.id(), inputs);
    if (const DataDependencies* left = this->footprint(footprint); record && left != nullptr) {
      add_input_changes(*record, footprint, entry->second);
      add_data_changes(*record, *left, entry->second);
    } else {
      entry->second.push_back({m_project.project.manifest});
    }
  }
  return entry->second;
}

bool ChangeDetector::needs_build() {
  const auto build = m_store.build(m_project.id());
  const DataDependencies* latest = footprint(m_latest_footprint);
  if (!build || latest == nullptr) {
    return true;
  }
  Changes changes;
  add_input_changes(build->inputs, k_no_hash, changes);
  add_data_changes(build->inputs, *latest, changes);
  return !changes.empty();
}

ChangeDetector::Link ChangeDetector::link(const Node& test, const Change& change) {
  if (change.readers != nullptr) {
    return is_among(test, *change.readers) ? Link::reads : Link::none;
  }
  if (!m_graph) {
    m_graph = m_source_rules.graph(m_project.project, m_project.tree->root(), m_workspace.root(),
                                   m_workspace.settings(*m_project.ecosystem));
  }
  // What keeps a test from running, such as a focus, can lie anywhere.
  const bool is_skipped = test.last && test.last->verdict == Verdict::skipped;
  Link link = *m_graph ? (*m_graph)->link(test, change.path) : Link::runs;
  if (link == Link::none && is_skipped && change.is_code) {
    link = Link::runs;
  }
  return link == Link::runs && !change.is_code ? Link::reads : link;
}

const std::vector<const CoverageRecord*>& ChangeDetector::recordings_of(const Node& test) {
  if (!m_recordings) {
    for (const CoverageRecord& recording :
         m_recordings.emplace(m_store.recordings(m_project.id()))) {
      for (const std::string& id : recording.tests) {
        m_recordings_by_test[id].push_back(&recording);
      }
    }
  }
  static const std::vector<const CoverageRecord*> none;
  for (const Node* node = &test; node->kind != Kind::group; node = node->parent) {
    if (const auto own = m_recordings_by_test.find(node->id); own != m_recordings_by_test.end()) {
      return own->second;
    }
  }
  return none;
}

const CodeChange* ChangeDetector::edit_of(const std::string& file, Hash content) {
  const auto [entry, is_new] = m_edits.try_emplace(content);
  Edit& edit = entry->second;
  if (auto before = is_new ? m_store.outline(content) : std::nullopt) {
    edit.before = std::move(*before);
    edit.after = m_workspace.sources().of(file, &m_source_rules).outline;
    if (edit.after) {
      edit.change.emplace(edit.before, *edit.after);
    }
  }
  return edit.change ? &*edit.change : nullptr;
}

const StoredHits* ChangeDetector::stored_hits(const CoverageRecord& recording,
                                              const std::string& file) {
  const auto [entry, is_new] = m_hits.try_emplace(file);
  if (is_new) {
    for (StoredHits& hits : m_store.hits(m_project.id(), file)) {
      entry->second.emplace(hits.recording, std::move(hits));
    }
  }
  const auto found = entry->second.find(recording.key);
  return found == entry->second.end() ? nullptr : &found->second;
}

bool ChangeDetector::has_hits(const CoverageRecord& recording, const std::string& file) {
  return stored_hits(recording, file) != nullptr;
}

Regions ChangeDetector::hits_now(const CoverageRecord& recording, const std::string& file) {
  const StoredHits* hits = stored_hits(recording, file);
  if (hits == nullptr) {
    return {};
  }
  if (hits->content == m_workspace.sources().of(file).content) {
    return decode_regions(hits->regions);
  }
  const CodeChange* edit = edit_of(file, hits->content);
  return edit == nullptr ? Regions() : edit->move(decode_regions(hits->regions));
}

std::optional<AffectedReason> ChangeDetector::outdates(const CoverageRecord& recording,
                                                       const Node& test) {
  const DataDependencies* left = footprint(recording.footprint);
  for (const Change& change : since(recording.inputs, recording.footprint)) {
    const Link how = link(test, change);
    if (how == Link::none) {
      continue;
    }
    const Versions& known = sources(recording.footprint);
    const auto version = known.find(change.path);
    const bool is_seen = how == Link::runs && recording.is_per_test && version != known.end() &&
                         left != nullptr && left->measured.contains(change.path);
    const CodeChange* edit = is_seen ? edit_of(change.path, version->second) : nullptr;
    if (edit == nullptr || !edit->is_within_functions()) {
      return AffectedReason{.type = AffectedReason::Type::dependency,
                            .file = change.path,
                            .doubt = recording.is_per_test ? k_unseen_change : ""};
    }
    const StoredHits* hits = stored_hits(recording, change.path);
    if (const CodeFunction* function =
            hits == nullptr ? nullptr : edit->first_run(decode_regions(hits->regions))) {
      return AffectedReason{AffectedReason::Type::function, change.path, function->name};
    }
  }
  return std::nullopt;
}

}  // namespace assay
