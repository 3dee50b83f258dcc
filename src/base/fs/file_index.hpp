#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "base/text/text.hpp"

namespace assay {

/// The folders below a root. Each is read when first asked for and then remembered, so that several
/// walks cost one. Paths are relative to the root.
class FileIndex {
 public:
  struct FolderListing {
    Strings files;
    /// Without hidden folders, `node_modules` and links.
    Strings folders;

    [[nodiscard]] bool has_file(std::string_view name) const;
  };

  /// `excluded` holds paths and shell patterns, for what no listing shows.
  FileIndex(std::string root, const Strings& excluded);

  [[nodiscard]] const std::string& root() const { return m_root; }
  [[nodiscard]] std::string absolute(std::string_view path) const;
  const FolderListing& list(const std::string& folder);
  /// Whether a path, or a folder above it, is among those left out.
  [[nodiscard]] bool excludes(std::string_view path) const;
  /// The absolute paths of those that have been listed.
  [[nodiscard]] Strings folders_read() const;

 private:
  std::string m_root;
  Strings m_excluded;
  std::unordered_map<std::string, FolderListing> m_listings;
};

}  // namespace assay
