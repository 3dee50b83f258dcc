#include "ecosystems/javascript/project/package_inputs.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "node/package.hpp"
#include "node/package_files.hpp"

namespace assay::javascript {
namespace {

bool is_code(const std::string& path) {
  const std::string name(name_of(path));
  return node::is_script(name) || is_one_of(ending_of(name), {".ts", ".mts", ".cts"}) ||
         name == node::k_manifest || matches_pattern(name, "tsconfig*.json");
}

}  // namespace

PackageInputs inputs_of_package(const std::string& folder, bool is_compiled) {
  FileIndex index(folder, {});
  const std::set<std::string> outputs = outputs_named_in(index, ".");
  const auto is_output = [&](const std::string& path) {
    return std::ranges::any_of(outputs, [&](const std::string& output) {
      return output != "." && is_within(path, normal_path(join_path(folder, output)));
    });
  };
  const node::PackageFiles files = node::files_of_package(folder, is_output);
  PackageInputs found;
  Hasher state;
  for (const Strings* paths : {&files.listed, &files.ignored, &files.install_records}) {
    for (const std::string& path : *paths) {
      state.add(path).add(status_of(path).value_or(FileStatus()).stamp);
      if (paths == &files.install_records || (paths == &files.listed && is_code(path)) ||
          (is_compiled && is_output(path))) {
        found.inputs.push_back({path});
      }
    }
  }
  for (const std::string& path : files.beyond) {
    found.inputs.push_back({path});
  }
  found.state = state.value();
  return found;
}

}  // namespace assay::javascript
