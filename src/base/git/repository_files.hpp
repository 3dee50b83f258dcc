// The files that builds and tests can reach without leaving the project's home: those of the
// repository around a workspace, or else of the workspace. Hidden folders count like any other.
// Paths are relative to the workspace, or absolute outside it.
#pragma once

#include <mutex>

#include "base/fs/file_index.hpp"
#include "base/git/ignore_rules.hpp"
#include "base/git/repository.hpp"

namespace assay {

/// Thread-safe.
class RepositoryFiles {
 public:
  struct Listing {
    /// Those that git does not ignore, sorted. Ignored links and local settings are among them.
    Strings files;
    /// The other files beside those.
    Strings ignored;
    /// Where each link among them leads.
    std::map<std::string, std::string> links;
    /// The folders that were listed, as absolute paths. The first is the top.
    Strings folders;
    /// The ignored folders in those, and what links lead to outside them, as absolute paths.
    Strings unlisted;
  };

  struct Options {
    /// Folders among these count as ignored, unless git tracks something in them.
    Strings excluded;
    /// Paths and patterns of what is left out altogether.
    Strings irrelevant;
    std::string state_folder;
  };

  RepositoryFiles(const std::string& root, const Environment& environment, const Options& options);

  [[nodiscard]] Listing list();
  /// Whether a listing would have this path if it were there.
  [[nodiscard]] bool shows(const std::string& path, bool is_folder);
  /// Whether it is in the repository, or else in the workspace.
  [[nodiscard]] bool holds(const std::string& path) const;
  /// Whether it can affect no test, by the options.
  [[nodiscard]] bool is_irrelevant(const std::string& path) const;
  /// Whether it is irrelevant, or lies where nothing is listed: in `.git`, or among installed
  /// packages.
  [[nodiscard]] bool leaves_out(const std::string& path);

 private:
  bool is_ignored(const std::string& absolute, bool is_folder);
  bool is_closed(const std::string& absolute);
  void add_link(const std::string& absolute, Listing& listing) const;

  std::string m_root;
  std::optional<Repository> m_repository;
  std::string m_top;
  FileIndex m_excluded;
  FileIndex m_irrelevant;
  std::string m_state_folder;
  std::mutex m_mutex;
  IgnoreRules m_rules;
  std::map<std::string, bool> m_installs;
};

}  // namespace assay
