#include "ecosystems/cmake/source_rules.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/source_files.hpp"

namespace assay::cmake {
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

}  // namespace assay::cmake
