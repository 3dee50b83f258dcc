#include "base/git/ignored_folders.hpp"

#include "base/fs/paths.hpp"

namespace assay {

IgnoredFolders::IgnoredFolders(const std::string& root, const Environment& environment)
    : m_root(root), m_repository(Repository::around(root)), m_known{{".", ""}} {
  if (m_repository) {
    m_prefix = shorten_path(root, m_repository->top());
    m_rules.emplace(m_repository->top(), m_repository->exclude_files(environment));
  }
  // A repository that wants nothing of the root says nothing of one folder in it against another.
  if (!m_rules || m_rules->ignores(m_prefix, true)) {
    m_prefix = ".";
    m_rules.emplace(root, Strings());
  }
}

const std::string& IgnoredFolders::around(const std::string& folder) {
  if (const auto known = m_known.find(is_absolute(folder) ? "." : folder); known != m_known.end()) {
    return known->second;
  }
  std::string topmost = around(std::string(parent_of(folder)));
  if (topmost.empty() && m_rules && m_rules->ignores(join_path(m_prefix, folder), true) &&
      !(m_repository && m_repository->tracks(join_path(m_root, folder)))) {
    topmost = folder;
  }
  return m_known[folder] = std::move(topmost);
}

}  // namespace assay
