#include "engine/workspace/state_folder.hpp"

#include <array>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
#include "store/store.hpp"

namespace assay {
namespace {

/// An empty file. Its stamp tells a state folder from an earlier one in the same place.
constexpr std::string_view k_state_marker = "assay-state";
/// In a cache folder, it holds the path of that marker.
constexpr std::string_view k_cache_owner = "owner";
constexpr std::array k_state_entries{
    "assay-state",      "store.db", "store.db-wal", "store.db-shm", "store.db-changed",
    "store.db-journal", "builds",   "cache",        "hints",        "output",
    "profiles",         "runs"};

bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// What a folder may hold and still be nobody's, as a new volume does.
bool is_unused(const std::string& folder) {
  return std::ranges::all_of(list_folder(folder),
                             [](const FolderEntry& entry) { return entry.name == "lost+found"; });
}

bool holds_only_state(const std::string& folder) {
  return std::ranges::all_of(list_folder(folder), [](const FolderEntry& entry) {
    return std::ranges::count(k_state_entries, entry.name) > 0 ||
           is_one_of(entry.name, {".gitignore", "revision"});
  });
}

std::string cache_name(const std::string& marker) {
  return to_hex(Hasher().add(marker).add(stamp_of(marker)).value());
}

/// Removes the cache folders whose state folders are gone.
void remove_orphans(const std::string& caches) {
  for (const FolderEntry& entry : list_folder(caches)) {
    const std::string folder = join_path(caches, entry.name);
    const std::string marker = read_file(join_path(folder, k_cache_owner)).value_or("");
    if (entry.type != FileType::folder || !is_hash_name(entry.name) || marker.empty() ||
        cache_name(marker) == entry.name) {
      continue;
    }
    if (const auto lock = try_lock(folder); lock && *lock) {
      remove_all(folder);
    }
  }
}

/// A state folder without a marker may hold what now belongs in the cache folder.
void remove_source_trees(const std::string& folder) {
  const std::string revision = join_path(folder, "revision");
  if (const std::string commit = read_file(revision + "/commit").value_or("");
      !is_link(revision) && commit.size() >= 40 && is_hexadecimal(commit)) {
    for (const char* name : {"files", "state", "commit"}) {
      remove_all(join_path(revision, name));
    }
    remove_empty_folder(revision);
  }
  for (const FolderEntry& entry : list_folder(folder + "/builds")) {
    if (entry.type == FileType::folder && is_hash_name(entry.name)) {
      for (const char* name : {"build", "bench", "coverage", "coverage.cmake", "scripts"}) {
        remove_all(fmt::format("{}/builds/{}/{}", folder, entry.name, name));
      }
    }
  }
}

}  // namespace

StateFolder::StateFolder(const std::string& root, std::string path) : m_path(std::move(path)) {
  const auto repository = Repository::around(root);
  m_searched = repository ? repository->top() : root;
  m_is_searched = is_within(m_path, m_searched);
  if (const auto why = objection()) {
    m_refusal = {fmt::format(
        "the state folder {} is not used, as {}. All else works, but results are not remembered",
        m_path, *why)};
    m_path = join_path(root, k_default_name);
  }
}

std::string StateFolder::marker() const {
  return join_path(m_path, k_state_marker);
}

std::optional<std::string> StateFolder::objection() const {
  if (const auto repository = Repository::around(parent_of(m_path));
      repository && repository->tracks(m_path)) {
    return "git tracks it, so anyone may have written it: take it out with `git rm -r`, or set "
           "ASSAY_STATE_DIR to a new folder";
  }
  if (is_link(m_path)) {
    return "it is a link: remove it, or set ASSAY_STATE_DIR to the folder that it leads to";
  }
  for (const char* name : k_state_entries) {
    if (is_link(join_path(m_path, name))) {
      return fmt::format("its {} is a link, and assay follows none there: remove it", name);
    }
  }
  // The marker comes first into a new folder, so it is looked for after the listing.
  if ((name_of(m_path) == k_default_name && holds_only_state(m_path)) || is_unused(m_path) ||
      is_file(marker()) || Store::is_store(join_path(m_path, Store::k_file_name))) {
    return std::nullopt;
  }
  return "it holds other files: move them, or set ASSAY_STATE_DIR to a new or empty folder";
}

Result<> StateFolder::make() const {
  if (m_refusal) {
    return fail(*m_refusal);
  }
  const bool is_named_for_us = name_of(m_path) == k_default_name;
  const bool is_new = !is_file(marker());
  const bool holds_only_ours = is_named_for_us || (is_new && is_unused(m_path));
  if (Result<> made = is_new ? make_folders(m_path) : Result<>(); !made) {
    return made;
  }
  // These fail if another process was first, or if the folder is read-only. It can still be read.
  if (is_new && write_new_file(marker(), "")) {
    remove_source_trees(m_path);
  }
  if (holds_only_ours) {
    static_cast<void>(write_new_file(join_path(m_path, ".gitignore"), "*\n"));
  }
  return {};
}

Result<std::string> StateFolder::cache_path(const Environment& environment) const {
  if (m_refusal || !is_file(marker())) {
    return fail("there is no state folder");
  }
  if (!m_is_searched) {
    return join_path(m_path, "cache");
  }
  // CI jobs often have no home, or keep the user's cache in the checkout.
  std::string caches = join_path(user_cache_folder(environment), "assay/workspaces");
  if (!is_absolute(caches) || is_within(caches, m_searched) || !can_write(caches)) {
    caches = fmt::format("{}/assay.{}", temporary_folder(environment), own_user());
    if (const Result<> made = make_private_folder(caches); !made) {
      return fail(made.error());
    }
  }
  return join_path(caches, cache_name(marker()));
}

Result<std::string> StateFolder::cache_folder(const Environment& environment) const {
  return cache_path(environment).and_then([&](const std::string& folder) {
    const std::string owner = join_path(folder, k_cache_owner);
    Result<> made = make_folders(folder);
    if (made && m_is_searched && !is_file(owner)) {
      made = write_file(owner, marker());
      remove_orphans(std::string(parent_of(folder)));
    }
    return made.and_then([&] { return real_path(folder); });
  });
}

void StateFolder::forget_project(std::string_view id, const Environment& environment) const {
  if (m_refusal) {
    return;
  }
  remove_all(project_folder(m_path, id));
  if (const auto cache = cache_path(environment); cache && !is_link(*cache + "/builds")) {
    remove_all(project_folder(*cache, id));
  }
}

std::string project_folder(const std::string& folder, std::string_view project) {
  return fmt::format("{}/builds/{}", folder, to_hex(Hasher().add(project).value()));
}

bool is_hash_name(std::string_view name, std::string_view ending) {
  const std::size_t digits = 2 * sizeof(Hash);
  return name.size() == digits + ending.size() && name.ends_with(ending) &&
         is_hexadecimal(name.substr(0, digits));
}

}  // namespace assay
