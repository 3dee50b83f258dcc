#pragma once

#include <map>
#include <set>
#include <string>

#include "interfaces/services.hpp"

namespace assay {

/// How the files on disk differ from a revision. Paths are relative to the workspace, or absolute
/// outside it.
struct GitChanges {
  Strings files;
  /// Those of them that were there then, and are there now.
  std::set<std::string> edited;
  std::set<std::string> untracked;
  /// What some of them held then.
  std::map<std::string, std::string> earlier_texts;
};

/// Committed, staged, unstaged and untracked alike. Texts are fetched for the files that
/// `needs_text` accepts.
Task<Result<GitChanges>> read_git_changes(
    RunServices& services, const std::string& revision,
    const std::function<bool(const std::string&)>& needs_text);

}  // namespace assay
