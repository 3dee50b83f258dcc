#include "engine/workspace/left_out_search.hpp"

#include "base/fs/paths.hpp"
#include "engine/workspace/other_languages.hpp"

namespace assay {
namespace {

/// Tests there are other people's, or are data.
bool holds_no_own_tests(const std::string& folder, const FileIndex::FolderListing& listing) {
  return is_one_of(lowercase(name_of(folder)),
                   {"vendor", "third_party", "third-party", "thirdparty", "3rdparty", "testdata",
                    "fixture", "fixtures", "__fixtures__", "testfixtures", "test-fixtures"}) ||
         is_one_of(folder, {"external", "extern"}) || listing.has_file("pyvenv.cfg") ||
         listing.has_file("CACHEDIR.TAG") ||
         (listing.has_file("CMakeCache.txt") && !listing.has_file("CMakeLists.txt"));
}

void gather_files(Workspace& workspace, const std::string& folder, Strings& paths) {
  const FileIndex::FolderListing& listing = workspace.files().list(folder);
  for (const std::string& name : listing.files) {
    paths.push_back(join_path(folder, name));
  }
  for (const std::string& name : listing.folders) {
    const std::string inner = join_path(folder, name);
    if (workspace.ignored_folders().around(inner) != inner &&
        !holds_no_own_tests(inner, workspace.files().list(inner))) {
      gather_files(workspace, inner, paths);
    }
  }
}

Strings selected_files(Workspace& workspace, const Selection& selection) {
  Strings paths;
  if (selection.selectors.empty()) {
    gather_files(workspace, ".", paths);
  }
  for (const Selector& selector : selection.selectors) {
    const std::string& path = selector.path;
    if (path.empty() || is_absolute(path) || workspace.files().excludes(path)) {
      continue;
    }
    if (is_file(workspace.files().absolute(path))) {
      paths.push_back(path);
    } else {
      gather_files(workspace, path, paths);
    }
  }
  return paths;
}

}  // namespace

std::vector<LeftOut> find_left_out(Workspace& workspace, const Selection& selection,
                                   const std::vector<LoadedProject>& projects) {
  const Strings paths = selected_files(workspace, selection);
  std::set<std::string> manifests;
  for (const LoadedProject& loaded : projects) {
    manifests.insert(loaded.project.manifest);
  }
  std::vector<LeftOut> found = tests_in_other_languages(workspace.files(), paths, manifests);
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    std::vector<const Project*> own;
    for (const LoadedProject& loaded : projects) {
      if (loaded.ecosystem == &ecosystem) {
        own.push_back(&loaded.project);
      }
    }
    std::ranges::move(ecosystem.build_system->left_out(workspace.files(), paths, own),
                      std::back_inserter(found));
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace assay
