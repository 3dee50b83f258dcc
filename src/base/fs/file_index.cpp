#include "base/fs/file_index.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {

bool FileIndex::FolderListing::has_file(std::string_view name) const {
  return std::ranges::binary_search(files, name);
}

FileIndex::FileIndex(std::string root, const Strings& excluded) : m_root(std::move(root)) {
  for (const std::string& pattern : excluded) {
    m_excluded.push_back(shorten_path(normal_path(pattern), m_root));
  }
}

std::string FileIndex::absolute(std::string_view path) const {
  return join_path(m_root, path);
}

Strings FileIndex::folders_read() const {
  Strings folders;
  for (const auto& [folder, listing] : m_listings) {
    folders.push_back(absolute(folder));
  }
  return folders;
}

bool FileIndex::excludes(std::string_view path) const {
  return std::ranges::any_of(m_excluded, [&](const std::string& pattern) {
    return is_within(path, pattern) || matches_pattern(std::string(path), pattern);
  });
}

const FileIndex::FolderListing& FileIndex::list(const std::string& folder) {
  const auto [found, is_new] = m_listings.try_emplace(folder);
  FolderListing& listing = found->second;
  if (!is_new) {
    return listing;
  }
  for (FolderEntry& entry : list_folder(absolute(folder))) {
    if (!m_excluded.empty() && excludes(join_path(folder, entry.name))) {
      continue;
    }
    if (entry.type == FileType::file) {
      listing.files.push_back(std::move(entry.name));
    } else if (entry.type == FileType::folder && !entry.name.starts_with('.') &&
               entry.name != "node_modules") {
      listing.folders.push_back(std::move(entry.name));
    }
  }
  return listing;
}

}  // namespace assay
