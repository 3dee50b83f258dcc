#include "ecosystems/cmake/source_rules.hpp"

#include <set>

#include "ecosystems/cmake/project/finder.hpp"

namespace assay::cmake {
namespace {

using Programs = std::set<std::string_view>;

void add_loadables(const std::string& folder, const Programs& tests, Hasher& stamps) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.type == FileType::folder && !is_one_of(entry.name, {"CMakeFiles", ".git"})) {
      add_loadables(path, tests, stamps);
    } else if (entry.type == FileType::file && !tests.contains(path) &&
               (contains(entry.name, ".so") || is_program(path))) {
      stamps.add(path).add(status_of(path).value_or(FileStatus()).stamp);
    }
  }
}

}  // namespace

bool CMakeSourceRules::is_source(std::string_view file) const {
  return is_compiled(name_of(file));
}

bool CMakeSourceRules::is_built(const std::string& root, std::string_view path) const {
  for (; path != parent_of(path); path = parent_of(path)) {
    const std::string folder = join_path(root, path);
    if (is_one_of(name_of(path), {"CMakeFiles", "Testing"}) ||
        (is_file(join_path(folder, "CMakeCache.txt")) &&
         !is_file(join_path(folder, "CMakeLists.txt")))) {
      return true;
    }
  }
  return false;
}

std::vector<std::pair<const Node*, Hash>> products_of(const Catalog& catalog,
                                                      const std::string& build_folder) {
  const auto is_own = [&](const CTestEntry& entry) {
    return !entry.command.empty() && is_within(entry.command.front(), build_folder) &&
           entry.properties.depends.empty() && entry.properties.fixtures_required.empty();
  };
  Programs gtest_programs;
  for (const Node* node : catalog.nodes()) {
    if (const CatalogTest& test = *catalog.find(node); test.program != nullptr) {
      gtest_programs.insert(test.program->command.front());
    }
  }
  Hasher shared;
  add_loadables(build_folder, gtest_programs, shared);
  std::vector<std::pair<const Node*, Hash>> products;
  std::map<std::string_view, Hash> stamps;
  for (const Node* node : catalog.nodes()) {
    if (const CTestEntry& entry = *catalog.find(node)->entry; is_own(entry)) {
      const auto [known, is_new] = stamps.try_emplace(entry.command.front());
      if (is_new) {
        known->second = status_of(entry.command.front()).value_or(FileStatus()).stamp;
      }
      products.emplace_back(node, Hasher(shared).add(known->second).value());
    }
  }
  return products;
}

}  // namespace assay::cmake
