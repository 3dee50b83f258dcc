#pragma once

#include <memory>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"
#include "engine/config.hpp"
#include "engine/source_versions.hpp"
#include "model/status.hpp"
#include "store/store.hpp"

namespace assay {

class Allotment;

struct LoadedProject {
  const Adapter* adapter = nullptr;
  Project project;
  std::shared_ptr<Tree> tree;
  /// If the run is one of several shards.
  std::shared_ptr<Allotment> allotment;

  [[nodiscard]] const std::string& id() const { return tree->root().id; }
};

/// A folder with its configuration and its state. Nothing here starts a process.
class Workspace {
 public:
  /// The variables and settings of `overrides` go over those of `assay.toml`.
  static Result<std::unique_ptr<Workspace>> open(const std::string& folder,
                                                 const Config& overrides = {});

  /// Another folder, with this one's configuration.
  [[nodiscard]] std::unique_ptr<Workspace> copy_at(const std::string& root,
                                                   std::string state_folder) const;

  /// Absolute, without links.
  [[nodiscard]] const std::string& root() const { return m_files.root(); }
  [[nodiscard]] const Config& config() const { return m_config; }
  [[nodiscard]] const Settings& settings(const Adapter& adapter) const;
  /// assay's own, with the configuration's on top.
  [[nodiscard]] const Environment& environment() const { return m_environment; }
  void set_variable(const std::string& name, std::string value) {
    m_environment[name] = std::move(value);
  }
  /// Adds folders to the end of its PATH.
  void extend_path(const Strings& folders);
  [[nodiscard]] const std::string& state_folder() const { return m_state_folder; }
  FileIndex& files() { return m_files; }
  /// For another thread, or a later moment.
  [[nodiscard]] FileIndex fresh_files() const { return m_files.fresh(); }
  SourceVersions& sources() { return m_sources; }
  /// Opened on first use, so that a folder with no tests gets no state.
  Store& store();

  /// Replaces each file that stands for projects, such as a solution, with those.
  Selection expand(Selection selection);
  /// The trees of the projects that a selection reaches, from their sources and the store.
  std::vector<LoadedProject> load(const Selection& selection);
  /// The two halves of `load`, which leave the stored nodes as they are.
  std::vector<LoadedProject> detect(const Selection& selection);
  void grow(std::vector<LoadedProject>& projects);
  /// Each node's verdict, and whether it is stale.
  Statuses statuses(const std::vector<LoadedProject>& projects);
  /// Forgets every node's last result. Their history stays.
  Result<> clear_results() { return clear(&Store::remove_results); }
  Result<> clear_coverage();

  /// Commits what is queued, and gives what went wrong with files and the store since the last
  /// call.
  Strings settle();

 private:
  Workspace(const std::string& root, Config config, Environment environment,
            std::string state_folder);
  void forget_all_but(const std::vector<LoadedProject>& projects);
  Result<> clear(void (Store::*remove)(const std::string&));

  Config m_config;
  Environment m_environment;
  std::string m_state_folder;
  FileIndex m_files;
  SourceVersions m_sources;
  std::unique_ptr<Store> m_store;
  bool m_store_problem_told = false;
  Strings m_warnings;
};

/// Where a project keeps its builds, below a state folder.
std::string project_state_folder(const std::string& state_folder, const std::string& project);

}  // namespace assay
