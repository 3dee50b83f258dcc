#include "node/package_files.hpp"

#include <array>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/git/ignore_rules.hpp"
#include "base/git/repository.hpp"
#include "base/text/regex.hpp"
#include "node/package.hpp"

namespace assay::node {
namespace {

/// A larger file is a bundle, which holds what it imported.
constexpr std::size_t k_max_read_for_imports = std::size_t{256} << 10;
/// Those of npm, pnpm and Yarn.
constexpr std::array k_install_records{".package-lock.json", ".modules.yaml", ".yarn-integrity",
                                       ".yarn-state.yml"};

class PackageWalk {
 public:
  PackageWalk(const std::string& folder, std::function<bool(const std::string&)> enters)
      : m_enters(std::move(enters)) {
    const auto repository = Repository::around(folder);
    m_home = repository ? repository->top() : folder;
    add_package(folder);
    for (std::string_view above = folder; above != parent_of(above);) {
      above = parent_of(above);
      if (is_folder(join_path(above, "node_modules"))) {
        add_install_records(above);
      }
    }
  }

  PackageFiles take() { return std::move(m_files); }

 private:
  void add_package(const std::string& folder) {
    m_package = folder;
    if (!add_tree(folder)) {
      return;
    }
    const Json manifest = read_manifest(folder).value_or(Json());
    add_paths_beyond(folder, manifest["scripts"].dump());
    for (const char* key :
         {"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"}) {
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
      m_files.install_records.push_back(fmt::format("{}/node_modules/{}", folder, record));
    }
  }

  /// Returns false if it has been here before.
  bool add_tree(const std::string& top) {
    if (m_seen.contains(top)) {
      return false;
    }
    IgnoreRules rules(top);
    add_folder(top, top, rules);
    return true;
  }

  void add_folder(const std::string& folder, const std::string& top, IgnoreRules& rules) {
    if (!m_seen.insert(folder).second) {
      return;
    }
    for (const FolderEntry& entry : list_folder(folder)) {
      const std::string path = join_path(folder, entry.name);
      const bool is_subfolder = entry.type == FileType::folder;
      const auto is_ignored = [&] { return rules.ignores(shorten_path(path, top), is_subfolder); };
      if (entry.name == "node_modules") {
        add_install_records(folder);
      } else if (is_one_of(entry.name, {".git", ".assay", ".vscode-test", ".vscode-test-web"}) ||
                 is_editors_own(entry.name)) {
        continue;
      } else if (is_subfolder && (!is_ignored() || m_enters(path))) {
        add_folder(path, top, rules);
      } else if (entry.type == FileType::file && is_ignored()) {
        m_files.ignored.push_back(path);
      } else if (entry.type == FileType::file) {
        add_file(path);
      } else if (const std::string real = entry.is_link ? real_path(path).value_or("") : "";
                 is_folder(real) && !is_within(folder, real) && !is_ignored()) {
        add_tree(real);
      }
    }
  }

  void add_file(const std::string& path) {
    if (!m_seen.insert(path).second) {
      return;
    }
    m_files.listed.push_back(path);
    if (is_script(path) && status_of(path).value_or(FileStatus()).size <= k_max_read_for_imports) {
      const std::string text = read_text(path).value_or("");
      add_outside_imports(path, text);
      add_paths_beyond(parent_of(path), text);
    } else if (matches_pattern(std::string(name_of(path)), "tsconfig*.json")) {
      add_outside_references(path);
    }
  }

  void add_outside_imports(const std::string& path, std::string_view text) {
    static const Regex import(R"((?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]*))");
    for (std::string_view rest = text; const auto match = import.find(rest);) {
      rest = std::string_view(match->at(0).end(), rest.end());
      const std::string target = normal_path(join_path(parent_of(path), match->at(1)));
      if (is_within(target, m_package) || contains(target, "/node_modules/")) {
        continue;
      }
      for (const std::string& file : files_meant_by("/", target)) {
        add_file(file);
      }
    }
  }

  /// No record covers what lies there, so the text is all that tells of it.
  void add_paths_beyond(std::string_view folder, std::string_view text) {
    static const Regex upwards(R"(\.\./[\w@./-]*\w)");
    if (!contains(text, "..")) {
      return;
    }
    // Once more with the arguments of path.join put together.
    const std::string joined =
        fmt::format("{}\n{}", text, replace_all(replace_all(text, R"(", ")", "/"), "', '", "/"));
    for (std::string_view rest = joined; const auto match = upwards.find(rest);) {
      rest = std::string_view(match->at(0).end(), rest.end());
      const std::string target = normal_path(join_path(folder, match->at(0)));
      if (is_within(target, m_home) || is_within(m_home, target) ||
          contains(target, "/node_modules")) {
        continue;
      }
      const std::size_t known = m_files.listed.size();
      if (is_file(target)) {
        add_file(target);
      } else if (is_folder(target)) {
        add_tree(target);
      }
      m_files.beyond.insert(m_files.beyond.end(),
                            m_files.listed.begin() + static_cast<std::ptrdiff_t>(known),
                            m_files.listed.end());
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
        add_tree(target);
      }
      rest = std::string_view(match->at(0).end(), rest.end());
    }
  }

  std::function<bool(const std::string&)> m_enters;
  std::string m_home;
  std::string m_package;
  std::set<std::string> m_seen;
  PackageFiles m_files;
};

}  // namespace

PackageFiles files_of_package(const std::string& folder,
                              const std::function<bool(const std::string&)>& enters) {
  return PackageWalk(folder, enters).take();
}

std::vector<Input> inputs_of_extension(const std::string& folder) {
  const Json manifest = read_manifest(folder).value_or(Json());
  // Each is the topmost folder on the way to an entry point.
  std::set<std::string> built{join_path(folder, "out"), join_path(folder, "dist")};
  for (const char* key : {"main", "browser"}) {
    const std::string entry = normal_path(manifest[key].text());
    built.insert(join_path(folder, entry.substr(0, entry.find('/'))));
  }
  const auto is_built = [&](const std::string& path) {
    return std::ranges::any_of(
        built, [&](const std::string& each) { return each != folder && is_within(path, each); });
  };
  const PackageFiles files = files_of_package(folder, [&](const std::string& path) {
    return is_built(path) || (!is_within(path, folder) && !name_of(path).starts_with('.'));
  });
  std::vector<Input> inputs;
  for (const Strings* paths : {&files.listed, &files.install_records, &files.ignored}) {
    for (const std::string& path : *paths) {
      if (paths != &files.ignored || is_built(path) || is_script(path) || path.ends_with(".json")) {
        inputs.push_back({path});
      }
    }
  }
  return inputs;
}

}  // namespace assay::node
