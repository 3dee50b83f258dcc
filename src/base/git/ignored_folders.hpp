#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/git/ignore_rules.hpp"
#include "base/git/repository.hpp"

namespace assay {

/// The folders below a root of which git wants nothing: a pattern matches them, the user's own
/// included, and it tracks no file in them. Paths are relative to the root.
class IgnoredFolders {
 public:
  IgnoredFolders(const std::string& root, const Environment& environment);

  /// The topmost that is `folder` or holds it. Empty if there is none.
  const std::string& around(const std::string& folder);

 private:
  std::string m_root;
  std::optional<Repository> m_repository;
  std::optional<IgnoreRules> m_rules;
  /// The root, as `m_rules` name it.
  std::string m_prefix = ".";
  std::unordered_map<std::string, std::string> m_known;
};

}  // namespace assay
