#include "engine/workspace/workspace_search.hpp"

#include <span>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// Nearest first.
using Ancestry = std::span<const std::string>;

/// A folder and those above it, to the top of its repository. What lies in the home folder or the
/// temporary one has nothing to do with all that is below them.
Strings possible_roots(const std::string& folder) {
  const Environment environment = own_environment();
  const std::string home = real_path(value_of(environment, "HOME")).value_or("");
  const std::string temporary = real_path(temporary_folder(environment)).value_or("");
  Strings folders{folder};
  while (!status_of(join_path(folders.back(), ".git"))) {
    std::string above(parent_of(folders.back()));
    if (is_one_of(above, {"/", "/tmp", home, temporary})) {
      break;
    }
    folders.push_back(std::move(above));
  }
  return folders;
}

bool has_manifest(const std::string& folder) {
  return std::ranges::any_of(list_folder(folder), [](const FolderEntry& entry) {
    return entry.type == FileType::file &&
           std::ranges::any_of(all_ecosystems(), [&](const auto& ecosystem) {
             return ecosystem.build_system->is_manifest(entry.name);
           });
  });
}

/// An editor, or `-C`, has made it a workspace.
bool has_store(const std::string& folder) {
  return is_file(fmt::format("{}/{}/{}", folder, StateFolder::k_default_name, Store::k_file_name));
}

/// A mere subfolder of a project stays that project's.
bool has_own_store(Ancestry folders) {
  return has_store(folders.front()) &&
         (has_manifest(folders.front()) || std::ranges::none_of(folders, has_manifest));
}

std::size_t index_of_root(Ancestry folders) {
  for (std::size_t index = 0; index < folders.size(); ++index) {
    if (status_of(join_path(folders[index], k_config_file))) {
      return index;
    }
  }
  for (std::size_t index = 0; index < folders.size(); ++index) {
    if (has_own_store(folders.subspan(index))) {
      return index;
    }
  }
  std::size_t top = folders.size() - 1;
  if (!status_of(join_path(folders[top], ".git"))) {
    while (top > 0 && !has_manifest(folders[top])) {
      --top;
    }
  }
  return top;
}

bool has_project_in(Workspace& workspace, const std::string& folder) {
  const std::string path = shorten_path(folder, workspace.root());
  return !workspace.detect({.selectors = {{.text = path, .path = path}}}).empty();
}

/// Whether a project in `inner` is none of the workspace's: git ignores it, or it lies where the
/// workspace does not search, as a fixture does.
bool stands_apart(Workspace& workspace, const std::string& inner, const std::string& current) {
  if ((has_manifest(inner) || has_store(inner)) &&
      !workspace.ignored_folders().around(shorten_path(inner, workspace.root())).empty()) {
    return true;
  }
  if (has_project_in(workspace, current)) {
    return false;
  }
  const auto own = Workspace::open(inner);
  return own && has_project_in(**own, current);
}

Result<std::unique_ptr<Workspace>> open_among(Ancestry folders) {
  const std::size_t root = index_of_root(folders);
  auto workspace = Workspace::open(folders[root]);
  if (!workspace) {
    return root == 0 ? fail(workspace.error())
                     : fail("in {}, {}", folders[root], workspace.error().message);
  }
  for (std::size_t count = root; count > 0; --count) {
    const std::string& inner = folders[count - 1];
    if ((count == 1 || has_manifest(inner) || has_store(inner)) &&
        stands_apart(**workspace, inner, folders.front())) {
      return open_among(folders.first(count));
    }
  }
  return workspace;
}

}  // namespace

Result<std::unique_ptr<Workspace>> open_workspace_around(const std::string& folder) {
  return open_among(possible_roots(folder));
}

}  // namespace assay
