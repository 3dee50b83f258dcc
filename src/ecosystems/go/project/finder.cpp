#include "ecosystems/go/project/finder.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/project/manifest.hpp"

namespace assay::go {
namespace {

struct Module {
  /// Both are absolute.
  std::string manifest_path;
  std::string folder;
  Manifest manifest;

  explicit Module(const std::string& path)
      : manifest_path(path), folder(parent_of(path)), manifest(read_manifest(path)) {}

  [[nodiscard]] std::string import_path(std::string_view package_folder) const {
    const std::string inner = shorten_path(package_folder, folder);
    // The standard library's packages have no prefix.
    return manifest.module.empty() || manifest.module == "std" ? inner
                                                               : join_path(manifest.module, inner);
  }
};

/// As the go command sees it: see `go help packages`.
bool is_hidden(std::string_view name) {
  return name.starts_with('_') || name.starts_with('.');
}

class Finder {
 public:
  Finder(FileIndex& files, const Selection& selection) : m_files(files), m_selection(selection) {}

  std::vector<Project> find() {
    std::optional<Module> enclosing;
    if (const auto manifest = find_upwards(std::string(parent_of(m_files.root())), "go.mod")) {
      enclosing.emplace(*manifest);
      m_wanted_modules.insert(shorten_path(*manifest, m_files.root()));
    }
    visit(".", enclosing ? &*enclosing : nullptr);
    // `go test ./...` does not enter a nested module. So one that has no tests, as one of tools or
    // examples, is built only on request.
    std::erase_if(m_projects, [&](const Project& package) {
      return !m_wanted_modules.contains(package.manifest);
    });
    return std::move(m_projects);
  }

 private:
  void visit(const std::string& folder, const Module* module) {
    const FileIndex::FolderListing& listing = m_files.list(folder);
    const std::string absolute = m_files.absolute(folder);
    std::optional<Module> own;
    if (listing.has_file("go.mod")) {
      module = &own.emplace(join_path(absolute, "go.mod"));
      if (folder == "." || m_selection.points_into(folder) || !work_file_of(absolute, {}).empty()) {
        m_wanted_modules.insert(shorten_path(module->manifest_path, m_files.root()));
      }
    } else if (listing.has_file("CMakeCache.txt") && !listing.has_file("CMakeLists.txt")) {
      return;
    }
    if (module != nullptr) {
      if (module->manifest.ignores(shorten_path(absolute, module->folder))) {
        return;
      }
      add_package(folder, listing, *module);
    }
    for (const std::string& name : listing.folders) {
      const std::string child = join_path(folder, name);
      if (!is_hidden(name) && name != "testdata" && name != "vendor" &&
          m_selection.reaches(child)) {
        visit(child, module);
      }
    }
  }

  void add_package(const std::string& folder, const FileIndex::FolderListing& listing,
                   const Module& module) {
    Strings sources;
    bool has_code = false;
    for (const std::string& name : listing.files) {
      has_code = has_code || (name.ends_with(".go") && !is_hidden(name));
      if (name.ends_with("_test.go") && !is_hidden(name)) {
        sources.push_back(join_path(folder, name));
      }
    }
    if (!has_code) {
      return;
    }
    const bool has_tests = !sources.empty();
    m_projects.push_back({.name = {std::string(k_ecosystem_name), folder},
                          .label = module.import_path(m_files.absolute(folder)),
                          .manifest = shorten_path(module.manifest_path, m_files.root()),
                          .sources = std::move(sources),
                          .only_builds = !has_tests});
    if (has_tests) {
      m_wanted_modules.insert(m_projects.back().manifest);
    }
  }

  FileIndex& m_files;
  const Selection& m_selection;
  std::vector<Project> m_projects;
  std::set<std::string> m_wanted_modules;
};

}  // namespace

std::vector<Project> find_projects(FileIndex& files, const Selection& selection) {
  return Finder(files, selection).find();
}

}  // namespace assay::go
