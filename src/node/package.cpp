#include "node/package.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::node {
namespace {

constexpr std::size_t k_max_read_for_imports = std::size_t{256} << 10;
constexpr std::array k_dependency_keys{"dependencies", "devDependencies"};
constexpr std::array k_script_endings{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"};
/// What npm, pnpm and Yarn rewrite whenever they change node_modules.
constexpr std::array k_install_records{".package-lock.json", ".modules.yaml", ".yarn-integrity",
                                       ".yarn-state.yml"};

bool ends_with_any(std::string_view path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view each) { return path.ends_with(each); });
}

class InputWalk {
 public:
  std::vector<Input> take() { return std::move(m_inputs); }

  void add_package(const std::string& folder) {
    m_package = folder;
    if (!add_folder(folder)) {
      return;
    }
    const Json manifest = read_manifest(folder).value_or(Json());
    for (const char* key : k_dependency_keys) {
      for (const auto& [name, range] : manifest[key].members()) {
        const auto place = installed_package(folder, name);
        const std::string real = place ? real_path(*place).value_or("") : "";
        if (!real.empty() && !contains(real, "/node_modules/") && !is_within(folder, real)) {
          add_package(real);
        }
      }
    }
  }

  void add_install_records(std::string_view folder) {
    for (const char* record : k_install_records) {
      m_inputs.push_back({fmt::format("{}/node_modules/{}", folder, record)});
    }
  }

 private:
  bool add_folder(const std::string& folder, bool is_top = true) {
    if (!m_seen.insert(folder).second) {
      return false;
    }
    for (const FolderEntry& entry : list_folder(folder)) {
      const std::string path = join_path(folder, entry.name);
      if (entry.name == "node_modules") {
        add_install_records(folder);
      } else if (entry.type == FileType::folder) {
        if (!entry.name.starts_with('.') && !(is_top && entry.name == "coverage")) {
          add_folder(path, false);
        }
      } else if (entry.type == FileType::file && !is_by_product(entry.name, is_top)) {
        add_file(path);
      }
    }
    return true;
  }

  /// Logs, reports and archives, which runs write and do not read.
  static bool is_by_product(std::string_view name, bool is_top) {
    return ends_with_any(name,
                         {".log", ".tsbuildinfo", ".vsix", ".tgz", ".swp", "~", ".eslintcache"}) ||
           (is_top && ends_with_any(name, {".xml", ".jsonl", ".info"}));
  }

  void add_file(const std::string& path) {
    if (!m_seen.insert(path).second) {
      return;
    }
    m_inputs.push_back({path});
    if (is_script(path)) {
      add_outside_imports(path);
    } else if (matches_pattern(std::string(name_of(path)), "tsconfig*.json")) {
      add_outside_references(path);
    }
  }

  /// A larger file is a bundle, which holds what it imported.
  void add_outside_imports(const std::string& path) {
    static const Regex import(R"((?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]*))");
    const bool is_small = status_of(path).value_or(FileStatus()).size <= k_max_read_for_imports;
    const std::string text = is_small ? read_text(path).value_or("") : "";
    for (std::string_view rest = text; const auto match = import.find(rest);) {
      rest = std::string_view(match->at(0).end(), rest.end());
      const std::string target = normal_path(join_path(parent_of(path), match->at(1)));
      const bool is_walked =
          is_within(target, m_package) && target.find("/.", m_package.size()) == std::string::npos;
      if (is_walked || contains(target, "/node_modules/")) {
        continue;
      }
      for (const std::string& file : files_meant_by("/", target)) {
        add_file(file);
      }
    }
  }

  /// A TypeScript configuration can extend, include and refer to what lies outside its package.
  void add_outside_references(const std::string& path) {
    static const Regex outside(R"re("(?:extends|path|include|files)"\s*:[^:]*?"(\.\./[^"*]*))re");
    const std::string text = read_text(path).value_or("");
    for (std::string_view rest = text; const auto match = outside.find(rest);) {
      const std::string target = normal_path(join_path(parent_of(path), match->at(1)));
      if (is_file(target)) {
        add_file(target);
      } else if (!is_within(path, target)) {
        add_folder(target);
      }
      rest = std::string_view(match->at(0).end(), rest.end());
    }
  }

  std::string m_package;
  std::set<std::string> m_seen;
  std::vector<Input> m_inputs;
};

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

std::vector<Input> inputs_of_package(const std::string& folder) {
  InputWalk walk;
  walk.add_package(folder);
  for (std::string_view above = folder; above != parent_of(above);) {
    above = parent_of(above);
    if (is_folder(join_path(above, "node_modules"))) {
      walk.add_install_records(above);
    }
  }
  return walk.take();
}

}  // namespace assay::node
