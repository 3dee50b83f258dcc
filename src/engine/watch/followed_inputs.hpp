#pragma once

#include "engine/affected/file_survey.hpp"

namespace assay {

/// Where a change can affect a test: in the repository's listed files, and in whatever else the
/// stored builds and runs depend on, be it ignored or outside the repository.
class FollowedInputs {
 public:
  /// It blocks.
  explicit FollowedInputs(Workspace& workspace);

  /// The folders to watch, as absolute paths. For an input that is missing, the nearest above it.
  [[nodiscard]] const Strings& folders() const { return m_folders; }
  /// Whether git does not ignore a path of the repository.
  bool is_listed(const std::string& path, bool is_folder);
  /// Whether a path is among the rest, or on the way to one of them.
  [[nodiscard]] bool is_recorded(const std::string& path) const;

 private:
  void add_way_to(const std::string& input, std::set<std::string>& folders);

  std::string m_root;
  RepositoryFiles m_repository;
  InputRecord m_recorded;
  std::optional<InputCover> m_cover;
  std::set<std::string> m_ways;
  Strings m_folders;
};

}  // namespace assay
