#include "base/git/repository_files.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// One that wants nothing of the workspace is not its own, such as that of a home folder's
/// dotfiles.
std::optional<Repository> repository_of(const std::string& root, const Environment& environment) {
  std::optional<Repository> found = Repository::around(root);
  if (!found || found->top() == root || found->tracks(root)) {
    return found;
  }
  const bool is_foreign = found->top() == value_of(environment, "HOME") ||
                          IgnoreRules(found->top(), found->exclude_files(environment))
                              .ignores(shorten_path(root, found->top()), true);
  return is_foreign ? std::nullopt : found;
}

/// Programs look for such files and go on without them, which no record shows: `.env`,
/// `config.local.js`, `App.csproj.user`.
bool may_be_local_settings(std::string_view name) {
  return name.starts_with('.') || name.ends_with(".user") || contains(name, "local");
}

/// What it leads to can change unseen. Emacs locks a file with a link.
bool is_shown_link(const std::string& absolute) {
  return is_link(absolute) && !is_editors_own(name_of(absolute));
}

}  // namespace

RepositoryFiles::RepositoryFiles(const std::string& root, const Environment& environment,
                                 const Options& options)
    : m_root(root),
      m_repository(repository_of(root, environment)),
      m_top(m_repository ? m_repository->top() : root),
      m_excluded(root, options.excluded),
      m_irrelevant(root, options.irrelevant),
      m_state_folder(shorten_path(options.state_folder, root)),
      m_rules(m_top, m_repository ? m_repository->exclude_files(environment) : Strings()) {}

bool RepositoryFiles::holds(const std::string& path) const {
  return is_within(join_path(m_root, path), m_top);
}

bool RepositoryFiles::is_closed(const std::string& absolute) {
  if (name_of(absolute) != "node_modules") {
    return is_one_of(name_of(absolute), {".git", ".assay"});
  }
  const std::lock_guard lock(m_mutex);
  const auto [entry, is_new] = m_installs.try_emplace(absolute);
  if (is_new) {
    // One that git tracks is a fixture.
    entry->second = is_link(absolute) || !m_repository || !m_repository->tracks(absolute);
  }
  return entry->second;
}

bool RepositoryFiles::leaves_out(const std::string& path) {
  const std::string absolute = join_path(m_root, path);
  for (std::string_view each = absolute; each != m_top && each != "/"; each = parent_of(each)) {
    if (is_closed(std::string(each))) {
      return true;
    }
  }
  return is_irrelevant(path);
}

bool RepositoryFiles::is_irrelevant(const std::string& path) const {
  return is_within(path, m_state_folder) || m_irrelevant.excludes(path);
}

bool RepositoryFiles::is_ignored(const std::string& absolute, bool is_folder) {
  if (is_folder && m_excluded.excludes(shorten_path(absolute, m_root)) &&
      !m_excluded.excludes(shorten_path(parent_of(absolute), m_root)) &&
      !(m_repository && m_repository->tracks(absolute))) {
    return true;
  }
  const std::lock_guard lock(m_mutex);
  if (m_rules.ignores(shorten_path(absolute, m_top), is_folder) &&
      (is_folder || !may_be_local_settings(name_of(absolute)))) {
    return true;
  }
  return is_editors_own(name_of(absolute));
}

bool RepositoryFiles::shows(const std::string& path, bool is_folder) {
  if (!holds(path) || leaves_out(path)) {
    return false;
  }
  const std::string absolute = join_path(m_root, path);
  for (std::string_view each = absolute; each != m_top; each = parent_of(each)) {
    if (is_ignored(std::string(each), is_folder || each != absolute) &&
        (each != absolute || !is_shown_link(absolute))) {
      return false;
    }
  }
  return true;
}

void RepositoryFiles::add_link(const std::string& absolute, Listing& listing) const {
  const std::string target = real_path(absolute).value_or("");
  listing.links[shorten_path(absolute, m_root)] = shorten_path(target, m_root);
  if (!target.empty() && !is_within(target, m_top) && !is_within(m_top, target) &&
      status_of(target).value_or(FileStatus()).type != FileType::other) {
    listing.unlisted.push_back(target);
  }
}

RepositoryFiles::Listing RepositoryFiles::list() {
  Listing listing{.folders = {m_top}};
  for (std::size_t next = 0; next < listing.folders.size(); ++next) {
    const std::string folder = listing.folders[next];
    for (const FolderEntry& entry : list_folder(folder)) {
      std::string absolute = join_path(folder, entry.name);
      std::string path = shorten_path(absolute, m_root);
      const bool is_folder = entry.type == FileType::folder;
      if (is_closed(absolute) || is_irrelevant(path)) {
        continue;
      }
      const bool is_shown =
          !is_ignored(absolute, is_folder) || (entry.is_link && is_shown_link(absolute));
      if (is_folder) {
        (is_shown ? listing.folders : listing.unlisted).push_back(std::move(absolute));
      } else if (!is_shown) {
        listing.ignored.push_back(std::move(path));
      } else if (entry.is_link || entry.type == FileType::file) {
        listing.files.push_back(std::move(path));
        if (entry.is_link) {
          add_link(absolute, listing);
        }
      }
    }
  }
  std::ranges::sort(listing.files);
  return listing;
}

}  // namespace assay
