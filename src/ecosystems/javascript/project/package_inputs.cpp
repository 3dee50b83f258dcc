#include "ecosystems/javascript/project/package_inputs.hpp"

#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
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

void add_stamps(const std::string& folder, Hasher& state) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.type == FileType::file) {
      state.add(stamp_of(path));
    } else if (entry.type == FileType::folder && !entry.name.starts_with('.')) {
      add_stamps(path, state);
    }
  }
}

}  // namespace

Hash state_beyond_the_record(const std::string& folder) {
  Hasher state;
  if (const auto repository = Repository::around(folder)) {
    state.add(repository->state_of_references());
  }
  const Json manifest = node::read_manifest(folder).value_or(Json());
  for (const auto& [name, range] : manifest["dependencies"].members()) {
    const std::string real =
        real_path(node::installed_package(folder, name).value_or("")).value_or("");
    if (contains(real, "/node_modules/")) {
      add_stamps(real, state);
    }
  }
  return state.value();
}

PackageInputs inputs_of_package(const std::string& folder, bool is_compiled) {
  FileIndex index(folder, {});
  Strings outputs;
  for (const std::string& output : outputs_named_in(index, ".")) {
    outputs.push_back(normal_path(join_path(folder, output)));
  }
  const auto is_output = [&](const std::string& path) {
    return std::ranges::any_of(outputs, [&](const std::string& output) {
      return output != folder && is_within(path, output);
    });
  };
  const node::PackageFiles files = node::files_of_package(folder, is_output);
  PackageInputs found;
  Hasher state;
  for (const Strings* paths : {&files.listed, &files.ignored, &files.install_records}) {
    for (const std::string& path : *paths) {
      if (paths != &files.ignored || is_output(path) || is_code(path) || path.ends_with(".json") ||
          name_of(path).starts_with('.')) {
        state.add(path).add(stamp_of(path));
      }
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
