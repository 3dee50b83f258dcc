#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/git/ignored_folders.hpp"
#include "engine/affected/source_hash_cache.hpp"
#include "engine/workspace/config.hpp"
#include "engine/workspace/state_folder.hpp"
#include "interfaces/ecosystem.hpp"
#include "store/store.hpp"

namespace assay {

class ShardAssignment;

struct LoadedProject {
  const Ecosystem* ecosystem = nullptr;
  Project project;
  std::shared_ptr<Tree> tree;
  /// If the run is one of several shards.
  std::shared_ptr<ShardAssignment> shard_assignment;

  [[nodiscard]] const std::string& id() const { return tree->root().id; }
  [[nodiscard]] bool is_shown() const { return !project.only_builds || tree->root().last; }
};

/// A folder with its configuration and its state. Nothing here starts a process.
class Workspace {
 public:
  /// The variables and settings of `overrides` go over those of `assay.toml`.
  static Result<std::unique_ptr<Workspace>> open(const std::string& folder,
                                                 const Config& overrides = {},
                                                 Environment environment = own_environment());

  /// Another folder, with this one's configuration.
  [[nodiscard]] std::unique_ptr<Workspace> copy_at(const std::string& root,
                                                   std::string state_folder) const;

  /// Absolute, without links.
  [[nodiscard]] const std::string& root() const { return m_files.root(); }
  [[nodiscard]] const Config& config() const { return m_config; }
  [[nodiscard]] const Settings& settings(const Ecosystem& ecosystem) const;
  /// With a run's own on top.
  [[nodiscard]] Settings settings(const Ecosystem& ecosystem, const RunOptions& options) const;
  /// The one that it was opened with, and the configuration's on top.
  [[nodiscard]] const Environment& environment() const { return m_environment; }
  void set_variable(const std::string& name, std::string value) {
    m_environment[name] = std::move(value);
  }
  /// Adds folders to the end of its PATH.
  void extend_path(const Strings& folders);
  [[nodiscard]] const std::string& state_folder() const { return m_state.path(); }
  [[nodiscard]] const StateFolder& state() const { return m_state; }
  FileIndex& files() { return m_files; }
  IgnoredFolders& ignored_folders();
  SourceHashCache& sources() { return m_sources; }
  /// Opened on first use, so that a folder with no tests gets no state.
  Store& store();

  /// Replaces each file that stands for projects, such as a solution, with those.
  Selection expand(Selection selection);
  /// The trees of the projects that a selection reaches, from their sources and the store.
  std::vector<LoadedProject> load(const Selection& selection);
  /// The two halves of `load`, which leave the stored nodes as they are.
  std::vector<LoadedProject> detect(const Selection& selection);
  void build_trees(std::vector<LoadedProject>& projects);
  /// The folders that git ignores and in which `detect` has passed over a project for that reason.
  [[nodiscard]] const std::set<std::string>& folders_set_aside() const { return m_set_aside; }
  /// Forgets every node's last result. Their history stays.
  Result<> clear_results() { return clear(&Store::remove_results); }
  Result<> clear_coverage();

  /// Commits what is queued, and gives what went wrong with files and the store since the last
  /// call.
  Strings flush();

 private:
  Workspace(const std::string& root, Config config, Environment environment,
            std::string state_folder);
  bool is_set_aside(const Project& project, const Selection& selection);
  void forget_all_but(const std::vector<LoadedProject>& projects);
  Result<> clear(void (Store::*remove)(const std::string&));

  Config m_config;
  Environment m_environment;
  StateFolder m_state;
  FileIndex m_files;
  std::optional<IgnoredFolders> m_ignored;
  std::set<std::string> m_set_aside;
  SourceHashCache m_sources;
  std::unique_ptr<Store> m_store;
  bool m_store_problem_told = false;
  Strings m_warnings;
};

}  // namespace assay
