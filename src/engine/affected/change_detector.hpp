#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "engine/affected/input_hasher.hpp"
#include "engine/workspace/workspace.hpp"
#include "model/changes/affected_reason.hpp"

namespace assay {

struct Change {
  /// A file, or a folder in which something has changed.
  std::string path;
  /// It is among the sources of the build, rather than something that tests may read.
  bool is_code = false;
  /// The ids of the only tests that it concerns, if there are such.
  const Strings* readers = nullptr;
};

using Changes = std::vector<Change>;

/// How one project has moved on from its earlier runs. It reads files and the store, and remembers
/// what it has seen.
class ChangeDetector {
 public:
  using Link = DependencyGraph::Link;

  ChangeDetector(Workspace& workspace, InputHasher& hasher, const LoadedProject& project);

  /// Since a run with these inputs and this footprint.
  const Changes& since(Hash inputs, Hash footprint);
  /// Whether its last build is missing or out of date.
  bool needs_build();
  /// The files that its tests may read, besides the inputs of its build.
  const Strings& data_files();
  Link link(const Node& test, const Change& change);

  /// Those of a test, or else of the nearest test above it that has any.
  const std::vector<const CoverageRecord*>& recordings_of(const Node& test);
  /// What has happened that a test's recording does not survive.
  std::optional<AffectedReason> outdates(const CoverageRecord& recording, const Node& test);
  /// What a recording reached in a file, at its places in the file as it is now.
  Regions hits_now(const CoverageRecord& recording, const std::string& file);
  /// Whether a recording reached any version of a file.
  bool has_hits(const CoverageRecord& recording, const std::string& file);
  /// Null if the store lacks it.
  const DataDependencies* footprint(Hash key);

 private:
  /// From one version of a source to the present one.
  struct Edit {
    CodeOutline before;
    std::shared_ptr<const CodeOutline> after;
    std::optional<CodeChange> change;
  };

  void add_input_changes(const InputRecord& record, Hash footprint, Changes& changes);
  void add_data_changes(const InputRecord& inputs, const DataDependencies& footprint,
                        Changes& changes);
  bool is_own_output(const std::string& file);
  const Versions& sources(Hash footprint);
  /// Null if either version has no outline.
  const CodeChange* edit_of(const std::string& file, Hash content);
  const StoredHits* stored_hits(const CoverageRecord& recording, const std::string& file);

  Workspace& m_workspace;
  Store& m_store;
  InputHasher& m_hasher;
  const LoadedProject& m_project;
  const SourceRules& m_source_rules;
  VisibleFiles m_files;
  Hash m_latest_footprint;
  std::optional<std::unique_ptr<DependencyGraph>> m_graph;
  std::optional<Strings> m_data_files;
  std::map<std::pair<Hash, Hash>, Changes> m_changes;
  std::unordered_map<Hash, std::optional<DataDependencies>> m_footprints;
  std::unordered_map<Hash, Versions> m_sources;
  std::unordered_map<Hash, Edit> m_edits;
  std::optional<std::vector<CoverageRecord>> m_recordings;
  std::unordered_map<std::string_view, std::vector<const CoverageRecord*>> m_recordings_by_test;
  std::unordered_map<std::string, std::unordered_map<Hash, StoredHits>> m_hits;
};

}  // namespace assay
