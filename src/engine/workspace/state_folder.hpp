// Where a workspace keeps what lasts between runs.
//
// assay writes and removes there without asking, and runs the binaries that it finds, so it takes
// only a folder that is its own: not one that holds other files, that git tracks, or that has a
// link where assay would go. Any other is refused and left as it is, and tests run without it.
//
// Test runners and globs search hidden folders too. So whatever has sources in it, such as a build
// folder or the checkout of a revision, goes into a cache folder outside the repository.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/process/environment.hpp"
#include "base/result.hpp"

namespace assay {

class StateFolder {
 public:
  static constexpr std::string_view k_default_name = ".assay";

  /// `path` is absolute. Nothing is written yet.
  StateFolder(const std::string& root, std::string path);

  /// In place of one that is refused, the default, so that no folder of the user's passes for it.
  [[nodiscard]] const std::string& path() const { return m_path; }
  [[nodiscard]] const std::optional<Error>& refusal() const { return m_refusal; }
  /// Makes it, and marks it as assay's.
  [[nodiscard]] Result<> make() const;
  /// Makes it if need be. It lasts about as long as the state folder does.
  [[nodiscard]] Result<std::string> cache_folder(const Environment& environment) const;
  void forget_project(std::string_view id, const Environment& environment) const;

 private:
  [[nodiscard]] std::string marker() const;
  [[nodiscard]] std::optional<std::string> objection() const;
  [[nodiscard]] Result<std::string> cache_path(const Environment& environment) const;

  std::string m_path;
  /// Where the user's tools search: the repository, or else the workspace.
  std::string m_searched;
  bool m_is_searched = false;
  std::optional<Error> m_refusal;
};

/// Where a project keeps its builds, below a state folder or a cache folder.
std::string project_folder(const std::string& folder, std::string_view project);
/// Whether assay could have given this name: a hash, and then `ending`.
bool is_hash_name(std::string_view name, std::string_view ending = "");

}  // namespace assay
