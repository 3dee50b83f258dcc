// What can be read of a git repository from its files. git itself is not asked, since looking at a
// workspace starts no program, and a repository's settings can make git start one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/text/text.hpp"

namespace assay {

class Repository {
 public:
  /// The nearest whose work tree holds `path`, which is absolute and need not exist.
  static std::optional<Repository> around(std::string_view path);

  [[nodiscard]] const std::string& top() const { return m_top; }
  /// Whether the index has this absolute path, or one below it.
  [[nodiscard]] bool tracks(std::string_view path) const;
  /// The name of the commit that is checked out. Empty if it cannot be read.
  [[nodiscard]] std::string commit() const;
  /// Changes with the commit that is checked out, and with the tags.
  [[nodiscard]] Hash state_of_references() const;
  /// The files whose patterns hold for the whole work tree, the weaker first: the user's, and
  /// `info/exclude`.
  [[nodiscard]] Strings exclude_files(const Environment& environment) const;

 private:
  explicit Repository(std::string top);

  std::string m_top;
  /// They differ in a linked work tree, which has its own index and shares the settings.
  std::string m_own_folder;
  std::string m_common_folder;
};

}  // namespace assay
