#include "engine/affected/change_detector.hpp"

#include "base/fs/paths.hpp"

#include <algorithm>

namespace assay {
namespace {

constexpr std::string_view k_unseen_change = "coverage cannot see a change of that kind";

using Author = WrittenFile::Author;
using Reach = Change::Reach;

bool is_unsound(const Footprint& footprint, const Node& test) {
  return test.kind != Kind::group &&
         (footprint.unsound.contains(test.id) || is_unsound(footprint, *test.parent));
}

}  // namespace

ChangeDetector::ChangeDetector(FileSurvey& survey, const Ecosystem& ecosystem,
                               const Project& project, const Node& root)
    : m_survey(survey),
      m_workspace(survey.workspace()),
      m_store(m_workspace.store()),
      m_hasher(&survey.hasher()),
      m_project(project),
      m_root(root),
      m_source_rules(*ecosystem.source_rules) {}

void ChangeDetector::take_build(const BuildRecord& build, InputHasher& hasher) {
  m_build = build;
  m_hasher = &hasher;
  m_changes.clear();
}

const BuildRecord* ChangeDetector::build() {
  const auto& build = m_build ? *m_build : m_build.emplace(m_store.build(m_root.id));
  return build ? &*build : nullptr;
}

DependencyGraph* ChangeDetector::graph() {
  if (m_graph) {
    return m_graph->get();
  }
  return m_graph.emplace(m_source_rules.graph(m_project, m_root, m_workspace.root())).get();
}

const Footprint* ChangeDetector::footprint(Hash key) {
  const auto [entry, is_new] = m_footprints.try_emplace(key);
  std::optional<Footprint>& found = entry->second;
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

bool ChangeDetector::any_hint(const InputRecord& inputs,
                              const std::function<bool(const SourceHints&)>& holds) {
  return std::ranges::any_of(inputs.inputs, [&](const HashedInput& each) {
    return std::ranges::any_of(m_hasher->files_of(each.input), [&](const std::string& file) {
      return holds(m_survey.hints(m_source_rules, file));
    });
  });
}

bool ChangeDetector::shows(bool SourceHints::* sign, const InputRecord& inputs) {
  for (const auto& [known, is_shown] : m_signs) {
    if (known == sign) {
      return is_shown;
    }
  }
  InputRecord own;
  std::ranges::copy_if(inputs.inputs, std::back_inserter(own.inputs), [&](const HashedInput& each) {
    return m_survey.repository().holds(each.input.path);
  });
  return m_signs.emplace_back(sign, any_hint(own, sign)).second;
}

bool ChangeDetector::can_see_positions() {
  if (!m_can_see_positions) {
    m_can_see_positions = !m_source_rules.has_all_code_in_inputs() || build() == nullptr ||
                          any_hint(build()->inputs, &SourceHints::sees_positions);
  }
  return m_can_see_positions == true;
}

void ChangeDetector::add_change(const std::string& file, Reach reach, const Footprint* footprint,
                                Changes& changes) {
  const Author author = m_survey.author_of(file);
  // Or two tests that write one file would wake each other for ever.
  if (author == Author::tests || m_survey.is_own_output(file)) {
    return;
  }
  const BuildRecord* last = build();
  const auto is_rebuilt = [&] {
    return (author == Author::build || !m_survey.repository().shows(file, false)) &&
           m_source_rules.is_built(m_workspace.root(), file);
  };
  if (footprint == nullptr || !footprint->surroundings || last == nullptr || !last->access ||
      !is_rebuilt()) {
    changes.push_back({file, reach});
  } else if (last->access->other_files != footprint->surroundings->other_files) {
    // Otherwise the known inputs explain it, and they say better which tests it reaches.
    changes.push_back({file, Reach::everything});
  }
}

void ChangeDetector::add_input_changes(const InputRecord& record, Hash footprint,
                                       Changes& changes) {
  for (const HashedInput& recorded : record.inputs) {
    const Input& input = recorded.input;
    if (m_hasher->is_current(recorded)) {
      continue;
    }
    if (input.shape == Input::Shape::path) {
      add_change(input.path, m_source_rules.is_source(input.path) ? Reach::code : Reach::data,
                 this->footprint(footprint), changes);
      continue;
    }
    const std::size_t before = changes.size();
    // Only a run that recorded coverage knows each file of a folder.
    if (const Versions& known = sources(footprint);
        !known.empty() && input.shape != Input::Shape::pattern && !is_absolute(input.path)) {
      Versions all;
      std::ranges::copy_if(known, std::inserter(all, all.end()),
                           [&](const auto& source) { return covers(input, source.first); });
      for (std::string& file : m_hasher->files_of(input)) {
        all.try_emplace(std::move(file));
      }
      for (const auto& [file, content] : all) {
        if (m_workspace.sources().of(file).content != content) {
          changes.push_back({file, m_source_rules.is_source(file) ? Reach::code : Reach::data});
        }
      }
    }
    if (changes.size() == before) {
      changes.push_back({input.shape == Input::Shape::pattern ? join_path(input.path, input.filter)
                                                              : input.path + "/"});
    }
  }
}

void ChangeDetector::add_data_changes(const InputRecord& inputs, const Footprint& footprint,
                                      Changes& changes) {
  for (const HashedInput& recorded : footprint.data.inputs) {
    const std::string& file = recorded.input.path;
    if (m_hasher->is_current(recorded) ||
        (file != k_config_file && m_survey.repository().leaves_out(file)) ||
        (footprint.surroundings && footprint.surroundings->uncertain_code.contains(file) &&
         !shows(&SourceHints::uses_other_code, inputs))) {
      continue;
    }
    const bool is_loaded = m_source_rules.loads_sources_late() && m_source_rules.is_source(file);
    add_change(file, is_loaded ? Reach::code : Reach::data, &footprint, changes);
  }
  for (const auto& [folder, names] : footprint.listings) {
    if (footprint.surroundings && m_survey.names_in(folder) != names) {
      add_change(folder + "/", Reach::everything, &footprint, changes);
    }
  }
}

std::optional<Change> ChangeDetector::change_by(const std::string& file,
                                                const InputRecord& inputs) {
  if (!m_source_rules.is_source(file) || m_source_rules.is_built(m_workspace.root(), file)) {
    return Change{file};
  }
  const bool is_in_graph = is_within(file, m_project.name.folder) && graph() != nullptr;
  return is_in_graph || shows(&SourceHints::uses_other_code, inputs)
             ? std::optional(Change{file, Reach::code})
             : std::nullopt;
}

/// A test may have looked for a file that was missing, or asked only whether one is there. No
/// record shows that, so any file that comes or goes counts.
void ChangeDetector::add_name_changes(const InputRecord& inputs, const Footprint& footprint,
                                      Changes& changes) {
  if (!footprint.surroundings) {
    return;
  }
  const Strings* names = m_survey.names_changed_since(footprint.surroundings->files);
  if (names == nullptr) {
    changes.push_back({m_project.manifest, Reach::everything});
    return;
  }
  Strings files = *names;
  if (const auto& since = footprint.surroundings->unseen_since) {
    append(files, m_survey.changed_after(*since));
  }
  if (files.empty()) {
    return;
  }
  const InputCover cover(inputs);
  for (const std::string& file : files) {
    if (auto change = cover.has(file) ? std::nullopt : change_by(file, inputs)) {
      changes.push_back(std::move(*change));
    }
  }
}

const Changes& ChangeDetector::since(Hash inputs, Hash footprint) {
  const auto [entry, is_new] = m_changes.try_emplace({inputs, footprint});
  Changes& changes = entry->second;
  if (!is_new) {
    return changes;
  }
  const auto record = m_store.inputs(m_root.id, inputs);
  if (!record) {
    changes.push_back({m_project.manifest, Reach::everything});
    return changes;
  }
  add_input_changes(*record, footprint, changes);
  if (const Footprint* left = this->footprint(footprint)) {
    add_data_changes(*record, *left, changes);
    add_name_changes(*record, *left, changes);
  }
  return changes;
}

bool ChangeDetector::needs_build() {
  const Hash latest = m_store.latest_footprint(m_root.id);
  return build() == nullptr || footprint(latest) == nullptr ||
         !since(build()->inputs.digest(), latest).empty() || is_build_in_doubt();
}

bool ChangeDetector::is_build_in_doubt() {
  const BuildRecord* last = build();
  return last != nullptr && last->access &&
         !(m_hasher->is_current(last->inputs) && is_current(*last->access, last->inputs, m_survey));
}

bool ChangeDetector::have_other_files_changed(const Footprint& footprint) {
  const BuildRecord* last = build();
  if (last == nullptr || !last->access || !footprint.surroundings) {
    return false;
  }
  if (!m_other_files) {
    m_other_files = m_survey.other_files(last->inputs);
  }
  return m_other_files != footprint.surroundings->other_files;
}

std::optional<std::string> ChangeDetector::changed_variable(const LastResult& result) {
  const auto [entry, is_new] = m_variables.try_emplace(result.footprint);
  const Footprint* left = footprint(result.footprint);
  if (!is_new || left == nullptr || !left->surroundings) {
    return entry->second;
  }
  const Strings* names = m_survey.variables_changed_since(left->surroundings->variables);
  if (names == nullptr) {
    return entry->second = "";
  }
  const auto is_read = [&](const std::string& name) {
    return !m_source_rules.has_all_code_in_inputs() ||
           left->surroundings->variables_read.contains(name) ||
           m_source_rules.matters_to_tools(name) ||
           any_hint(m_store.inputs(m_root.id, result.inputs).value_or(InputRecord()),
                    [&](const SourceHints& hints) {
                      return hints.reads_any_variable ||
                             std::ranges::count(hints.variables, name) > 0;
                    });
  };
  if (const auto found = std::ranges::find_if(*names, is_read); found != names->end()) {
    entry->second = *found;
  }
  return entry->second;
}

ChangeDetector::Link ChangeDetector::link(const Node& test, const Change& change) {
  if (change.reach == Reach::everything) {
    return Link::reads;
  }
  // What keeps a test from running, such as a focus, can lie anywhere.
  const bool is_skipped = test.last && test.last->verdict == Verdict::skipped;
  Link link = graph() != nullptr ? graph()->link(test, change.path) : Link::runs;
  if (link == Link::none && is_skipped && change.is_code()) {
    link = Link::runs;
  }
  return link == Link::runs && !change.is_code() ? Link::reads : link;
}

std::optional<AffectedReason> ChangeDetector::cause_among(const Changes& changes, const Node& test,
                                                          Hash last_run) {
  std::optional<AffectedReason> cause;
  for (const Change& change : changes) {
    const Link how = link(test, change);
    if (how == Link::reads) {
      return AffectedReason{.type = AffectedReason::Type::dependency, .file = change.path};
    }
    if (how == Link::runs && !cause) {
      cause = {.type = AffectedReason::Type::dependency, .file = change.path};
    }
  }
  if (!cause || recordings_of(test).empty() || !m_is_all_per_test) {
    return cause;
  }
  for (const CoverageRecord* recording : recordings_of(test)) {
    const Footprint* left = footprint(recording->footprint);
    auto outdated = outdates(*recording, test);
    if (outdated && (last_run == recording->footprint || last_run == k_no_hash)) {
      return outdated;
    }
    if (outdated || left == nullptr || is_unsound(*left, test)) {
      cause->doubt = "its coverage is out of date";
    } else if (recording->starts_programs) {
      cause->doubt = "it runs programs that coverage cannot follow";
    }
  }
  return cause->doubt.empty() ? std::nullopt : cause;
}

const std::vector<const CoverageRecord*>& ChangeDetector::recordings_of(const Node& test) {
  if (!m_recordings) {
    for (const CoverageRecord& recording : m_recordings.emplace(m_store.recordings(m_root.id))) {
      m_is_all_per_test = m_is_all_per_test && (recording.is_per_test || recording.tests.empty());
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
      edit.change.emplace(edit.before, *edit.after, [this] { return can_see_positions(); });
    }
  }
  return edit.change ? &*edit.change : nullptr;
}

const StoredHits* ChangeDetector::stored_hits(const CoverageRecord& recording,
                                              const std::string& file) {
  const auto [entry, is_new] = m_hits.try_emplace(file);
  if (is_new) {
    for (StoredHits& hits : m_store.hits(m_root.id, file)) {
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
  const Footprint* left = footprint(recording.footprint);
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
