#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text/text.hpp"

namespace assay {

/// What the `.gitignore` files in and above a folder, and its repository's `info/exclude`, leave
/// out. Each is read once. Paths are relative to the folder.
class IgnoreRules {
 public:
  explicit IgnoreRules(std::string root);
  /// For the whole of a work tree, with these files in place of `info/exclude`.
  IgnoreRules(const std::string& top, Strings exclude_files)
      : m_root(top), m_top(top), m_exclude_files(std::move(exclude_files)) {}

  /// Whether it, or a folder above it, is ignored.
  bool ignores(std::string_view path, bool is_folder = false);

 private:
  struct Rule {
    /// Its parts between slashes. One that is not anchored starts with `**`.
    Strings parts;
    bool takes_back = false;
    bool needs_folder = false;
  };

  static void add_rules(const std::string& file, std::vector<Rule>& rules);
  const std::vector<Rule>& rules_in(std::string_view folder);
  bool is_listed(const std::string& absolute, bool is_folder);

  std::string m_root;
  /// The repository's own folder, or else the root.
  std::string m_top;
  Strings m_exclude_files;
  std::unordered_map<std::string, std::vector<Rule>> m_rules;
  std::unordered_map<std::string, bool> m_folders;
};

/// Whether a name is that of an editor's swap, lock or backup file.
bool is_editors_own(std::string_view name);

}  // namespace assay
