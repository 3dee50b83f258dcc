#include "node/package.hpp"

#include <algorithm>
#include <array>

#include "base/fs/files.hpp"
#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::node {
namespace {

constexpr std::array k_dependency_keys{"dependencies", "devDependencies"};
constexpr std::array k_script_endings{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"};

bool ends_with_any(std::string_view path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view each) { return path.ends_with(each); });
}

}  // namespace

Result<Json> read_manifest(const std::string& folder) {
  const std::string path = join_path(folder, k_manifest);
  const auto text = read_manifest_file(path);
  if (!text) {
    return fail(text.error());
  }
  auto manifest = Json::parse(*text);
  if (!manifest || !manifest->is_object()) {
    const std::string why = manifest ? "it is not an object" : manifest.error().message;
    return fail("{} is not a valid manifest ({}). Correct it", path,
                why.substr(why.find("] ") == std::string::npos ? 0 : why.find("] ") + 2));
  }
  return manifest;
}

bool depends_on(const Json& manifest, std::string_view package) {
  return std::ranges::any_of(k_dependency_keys,
                             [&](const char* key) { return manifest[key][package].exists(); });
}

std::optional<std::string> installed_package(std::string_view folder, std::string_view package) {
  for (;; folder = parent_of(folder)) {
    std::string place = join_path(join_path(folder, "node_modules"), package);
    if (is_file(join_path(place, k_manifest))) {
      return place;
    }
    if (folder == parent_of(folder)) {
      return std::nullopt;
    }
  }
}

bool is_script(std::string_view path) {
  return std::ranges::count(k_script_endings, ending_of(path)) > 0 &&
         !ends_with_any(path, {".d.ts", ".d.mts", ".d.cts"});
}

Strings files_meant_by(std::string_view folder, const std::string& target) {
  // TypeScript lets `a.js` stand for `a.ts`.
  const std::string stem = is_script(target) ? target.substr(0, target.rfind('.')) : target;
  Strings files{stem, target + ".json", target + "/index.json"};
  for (const std::string& base : {stem, target + "/index"}) {
    for (const char* ending : k_script_endings) {
      files.push_back(base + ending);
    }
  }
  std::erase_if(files, [&](const std::string& file) { return !is_file(join_path(folder, file)); });
  return files;
}

bool is_named_as_test(std::string_view path) {
  static const Regex name(R"((?i)[._-](test|spec)(\.d)?\.[cm]?[jt]sx?(\.map|\.snap)?$)");
  return name.found_in(name_of(path));
}

bool is_surely_test(std::string_view path) {
  const std::string name = lowercase(name_of(path));
  return is_named_as_test(name) && (contains(name, ".test.") || contains(name, ".spec."));
}

}  // namespace assay::node
