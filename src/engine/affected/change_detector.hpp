// The one answer to "what has changed?", for `--affected`, `--since`, `watch`, stale marks and
// coverage. Only a build's inputs and the record of what was opened can spare a test.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "engine/affected/file_survey.hpp"
#include "model/changes/affected_reason.hpp"

namespace assay {

struct Change {
  enum class Reach : std::uint8_t {
    /// It is a source, whose running coverage can see.
    code,
    /// Tests may read it, unless the dependency graph knows better.
    data,
    everything,
  };

  /// A file, or a folder in which something has changed.
  std::string path;
  Reach reach = Reach::data;

  [[nodiscard]] bool is_code() const { return reach == Reach::code; }
};

using Changes = std::vector<Change>;

/// How one project has moved on from its earlier runs. It reads files and the store, and remembers
/// what it has seen.
class ChangeDetector {
 public:
  using Link = DependencyGraph::Link;

  ChangeDetector(FileSurvey& survey, const Ecosystem& ecosystem, const Project& project,
                 const Node& root);
  /// To look again after a build, with a hasher that has seen nothing from before it.
  void take_build(const BuildRecord& build, InputHasher& hasher);

  /// Since a run with these inputs and this footprint. Without the footprint, only of the inputs.
  const Changes& since(Hash inputs, Hash footprint);
  /// Whether its last build is missing or out of date, or its last run is.
  bool needs_build();
  /// Whether its build can read anything, and something has changed that is not known to matter.
  bool is_build_in_doubt();
  /// Whether the files that its build is not known to read differ from those of an earlier run.
  bool have_other_files_changed(const Footprint& footprint);
  /// What a changed file means that is neither an input of a build nor in a record. Nothing for a
  /// source that its tests show no sign of using.
  std::optional<Change> change_by(const std::string& file, const InputRecord& inputs);
  /// Whether a hint of the inputs that lie in the repository has this.
  bool shows(bool SourceHints::* sign, const InputRecord& inputs);
  /// Whether a test could notice that code has moved to another line.
  bool can_see_positions();
  /// A variable that differs from a result's run, and that its tests may read.
  std::optional<std::string> changed_variable(const LastResult& result);
  Link link(const Node& test, const Change& change);
  /// `last_run` is the footprint of the run that the changes have come after, if there is one.
  std::optional<AffectedReason> cause_among(const Changes& changes, const Node& test,
                                            Hash last_run);

  /// Those of a test, or else of the nearest test above it that has any.
  const std::vector<const CoverageRecord*>& recordings_of(const Node& test);
  /// What has happened that a test's recording does not survive.
  std::optional<AffectedReason> outdates(const CoverageRecord& recording, const Node& test);
  /// What a recording reached in a file, at its places in the file as it is now.
  Regions hits_now(const CoverageRecord& recording, const std::string& file);
  /// Whether a recording reached any version of a file.
  bool has_hits(const CoverageRecord& recording, const std::string& file);
  /// Null if the store lacks it.
  const Footprint* footprint(Hash key);

 private:
  /// From one version of a source to the present one.
  struct Edit {
    CodeOutline before;
    std::shared_ptr<const CodeOutline> after;
    std::optional<CodeChange> change;
  };

  void add_input_changes(const InputRecord& record, Hash footprint, Changes& changes);
  void add_data_changes(const InputRecord& inputs, const Footprint& footprint, Changes& changes);
  void add_name_changes(const InputRecord& inputs, const Footprint& footprint, Changes& changes);
  /// `reach` is for a file that is nobody's output.
  void add_change(const std::string& file, Change::Reach reach, const Footprint* footprint,
                  Changes& changes);
  const BuildRecord* build();
  DependencyGraph* graph();
  bool any_hint(const InputRecord& inputs, const std::function<bool(const SourceHints&)>& holds);

  const Versions& sources(Hash footprint);
  /// Null if either version has no outline.
  const CodeChange* edit_of(const std::string& file, Hash content);
  const StoredHits* stored_hits(const CoverageRecord& recording, const std::string& file);

  FileSurvey& m_survey;
  Workspace& m_workspace;
  Store& m_store;
  InputHasher* m_hasher;
  const Project& m_project;
  const Node& m_root;
  const SourceRules& m_source_rules;
  std::optional<std::optional<BuildRecord>> m_build;
  std::optional<Hash> m_other_files;
  std::vector<std::pair<bool SourceHints::*, bool>> m_signs;
  std::optional<bool> m_can_see_positions;
  std::optional<std::unique_ptr<DependencyGraph>> m_graph;
  std::map<std::pair<Hash, Hash>, Changes> m_changes;
  std::unordered_map<Hash, std::optional<std::string>> m_variables;
  std::unordered_map<Hash, std::optional<Footprint>> m_footprints;
  std::unordered_map<Hash, Versions> m_sources;
  std::unordered_map<Hash, Edit> m_edits;
  std::optional<std::vector<CoverageRecord>> m_recordings;
  std::unordered_map<std::string_view, std::vector<const CoverageRecord*>> m_recordings_by_test;
  /// Tests that were recorded together may need each other, so then none is spared by function.
  bool m_is_all_per_test = true;
  std::unordered_map<std::string, std::unordered_map<Hash, StoredHits>> m_hits;
};

}  // namespace assay
