#pragma once

#include <functional>

#include "base/fs/file_index.hpp"
#include "base/fs/paths.hpp"
#include "base/git/ignore_rules.hpp"
#include "base/hash.hpp"

namespace assay {

/// The files of an index that neither git ignores nor an editor keeps for itself.
class VisibleFiles {
 public:
  using Filter = std::function<bool(const std::string&)>;

  explicit VisibleFiles(FileIndex index) : m_index(std::move(index)), m_ignored(m_index.root()) {}

  [[nodiscard]] const std::string& root() const { return m_index.root(); }
  [[nodiscard]] bool ignores(std::string_view path, bool is_folder = false) {
    return is_editors_own(name_of(path)) || m_index.excludes(path) ||
           m_ignored.ignores(path, is_folder);
  }

  Strings files_in(const std::string& folder);
  Strings folders_in(const std::string& folder);
  /// Of the names of both.
  Hash listing_of(const std::string& folder);
  /// The files in a folder, and in those below it that `enters` accepts.
  Strings below(const std::string& folder, const Filter& enters = nullptr);

 private:
  FileIndex m_index;
  IgnoreRules m_ignored;
};

/// Whether a name is one that people give to the report of a test run.
bool is_report(std::string_view name);
/// Takes such reports out of the files directly in `folder`, unless one of `sources` names them.
void drop_reports(Strings& files, const std::string& root, std::string_view folder,
                  const Strings& sources);

}  // namespace assay
