#include "ecosystems/javascript/project/finder.hpp"

#include <algorithm>
#include <set>

#include "base/fs/paths.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

constexpr std::array k_frameworks{"mocha", "vitest", "jest", "@vscode/test-cli"};

bool has_configuration(const FileIndex::FolderListing& listing, const Json& manifest) {
  static const Regex name(R"(^(\.vscode-test|\.mocharc|(vitest|jest)\.config)\.\w+$)");
  static const Regex command(
      R"(\b(_?mocha|vitest|jest|vscode-test|[rR]un-?[tT]ests?)\b|\s--test\b)");
  return std::ranges::any_of(listing.files,
                             [](const std::string& file) { return name.found_in(file); }) ||
         std::ranges::any_of(manifest["scripts"].members(), [](const auto& script) {
           return script.first.starts_with("test") && command.found_in(script.second.text());
         });
}

bool looks_like_test(const std::string& path) {
  static const Regex folder(R"((^|/)(tests?|__tests__|spec)/)");
  return node::is_named_as_test(path) || folder.found_in(path);
}

/// Whether a folder beside a manifest is where a tool writes. Its name alone only shows that for
/// `out` and `dist`, since tests can be in one named `build` or `coverage`.
bool is_output(FileIndex& files, const std::string& folder, const Strings& ignored) {
  static const Regex usual(R"(^(out|dist|build|lib|coverage)([-_.].*)?$)");
  static const Regex generated(R"(\.(map|d\.ts)$)");
  const std::string name(name_of(folder));
  if (!usual.found_in(name)) {
    return false;
  }
  if (is_one_of(name, {"out", "dist"}) ||
      std::ranges::any_of(ignored,
                          [&](const std::string& each) { return matches_pattern(name, each); })) {
    return true;
  }
  if (!is_one_of(name, {"build", "coverage"})) {
    return false;
  }
  const Strings& names = files.list(folder).files;
  return std::ranges::none_of(names, node::is_surely_test) ||
         std::ranges::any_of(names,
                             [](const std::string& each) { return generated.found_in(each); });
}

/// The patterns for its own entries in a folder's .gitignore.
Strings ignored_in(const std::string& folder) {
  const std::string text = read_text(join_path(folder, ".gitignore")).value_or("");
  Strings patterns;
  for (const std::string_view line : split_lines(text)) {
    std::string_view pattern = trim(line);
    consume(pattern, "/");
    pattern.remove_suffix(pattern.ends_with('/') ? 1 : 0);
    // A file that ignores everything goes on to name what it keeps.
    if (pattern != "*") {
      patterns.emplace_back(pattern);
    }
  }
  return patterns;
}

/// Whether anything that a package depends on is there.
bool is_installed(const std::string& folder, const Json& manifest) {
  bool has_dependency = false;
  for (const char* kind : {"devDependencies", "dependencies"}) {
    for (const auto& [name, range] : manifest[kind].members()) {
      has_dependency = true;
      if (node::installed_package(folder, name)) {
        return true;
      }
    }
  }
  return !has_dependency;
}

/// Yarn can install without node_modules.
bool uses_plug_and_play(std::string_view folder) {
  return is_file(join_path(folder, ".pnp.cjs")) ||
         (folder != parent_of(folder) && uses_plug_and_play(parent_of(folder)));
}

/// The project around a package.
struct Owner {
  std::string folder;
  /// Its test script is what runs its tests.
  bool is_scripted = false;
  bool has_workspaces = false;
  /// All the commands that that script may reach.
  std::string commands;
};

Owner owner_at(FileIndex& files, const std::string& folder, const Json& manifest) {
  const FileIndex::FolderListing& listing = files.list(folder);
  return {.folder = folder,
          .is_scripted = is_run_by_script(files.absolute(folder), manifest),
          .has_workspaces = manifest["workspaces"].exists() ||
                            listing.has_file("pnpm-workspace.yaml") ||
                            listing.has_file("lerna.json"),
          .commands = join(Scripts(manifest).reached_by("npm run test"), "\n")};
}

class Finder {
 public:
  Finder(FileIndex& files, const Selection& selection) : m_files(files), m_selection(selection) {}

  std::vector<Project> find() {
    search(".");
    std::ranges::sort(m_projects, {}, [](const Project& project) { return project.name.folder; });
    return std::move(m_projects);
  }

 private:
  static bool holds_no_tests(std::string_view name) {
    return is_one_of(lowercase(name), {"fixture", "fixtures", "__fixtures__", "testfixture",
                                       "testfixtures", "test-fixtures", "testdata", "vendor"});
  }

  void search(const std::string& folder) {
    if (!m_selection.reaches(folder) || add_project(folder, nullptr)) {
      return;
    }
    for (const std::string& name : m_files.list(folder).folders) {
      if (!holds_no_tests(name)) {
        search(join_path(folder, name));
      }
    }
  }

  /// So that each test runs once, and after the builds of the root's script. A package that
  /// somebody has installed by itself is a project, unless that script stands for it.
  bool is_run_by(const Owner& owner, const std::string& folder, const Json& manifest) {
    const std::string absolute = m_files.absolute(folder);
    if (!owner.is_scripted) {
      return !has_test_script(manifest) && !has_configuration(m_files.list(folder), manifest);
    }
    return !uses_hosts(absolute, manifest) &&
           (owner.has_workspaces || !has_test_script(manifest) ||
            contains(owner.commands, shorten_path(folder, owner.folder)) ||
            std::ranges::all_of(
                list_folder(join_path(absolute, "node_modules")),
                [](const FolderEntry& entry) { return entry.name.starts_with('.'); }));
  }

  bool add_project(const std::string& folder, const Owner* owner) {
    const FileIndex::FolderListing& listing = m_files.list(folder);
    if (!listing.has_file(node::k_manifest)) {
      return false;
    }
    const std::string absolute = m_files.absolute(folder);
    const auto read = node::read_manifest(absolute);
    const Json manifest = read.value_or(Json());
    const std::string broken_text =
        read ? "" : read_text(join_path(absolute, node::k_manifest)).value_or("");
    const bool is_configured = has_configuration(listing, manifest);
    const bool has_framework = std::ranges::any_of(k_frameworks, [&](const char* name) {
      return node::depends_on(manifest, name) || contains(broken_text, name);
    });
    const bool is_scripted =
        has_test_script(manifest) && (folder == "." || is_installed(absolute, manifest));
    if ((!is_configured && !has_framework && !is_scripted) ||
        (owner != nullptr && is_run_by(*owner, folder, manifest))) {
      return false;
    }
    const std::string name = manifest["name"].text();
    Project project{.name = {std::string(k_ecosystem_name), folder},
                    .label = name.empty() ? std::string(name_of(absolute)) : name,
                    .manifest = join_path(folder, node::k_manifest)};
    std::set<std::string> outputs;
    gather(owner_at(m_files, folder, manifest), folder, outputs, project.sources);
    const auto is_test = [&](const std::string& path) {
      return looks_like_test(shorten_path(path, folder));
    };
    if (is_configured || is_scripted || std::ranges::any_of(project.sources, is_test)) {
      m_projects.push_back(std::move(project));
    }
    return true;
  }

  void gather(const Owner& owner, const std::string& folder, std::set<std::string>& outputs,
              Strings& sources) {
    outputs.merge(outputs_named_in(m_files, folder));
    const FileIndex::FolderListing& listing = m_files.list(folder);
    for (const std::string& file : listing.files) {
      const bool is_compiled_in_place =
          file.ends_with("js") && listing.has_file(file.substr(0, file.size() - 2) + "ts");
      if (node::is_script(file) && !is_compiled_in_place && !file.starts_with('.') &&
          !file.ends_with(".min.js")) {
        sources.push_back(join_path(folder, file));
      }
    }
    for (const std::string& name : listing.folders) {
      const std::string path = join_path(folder, name);
      if (!holds_no_tests(name) && !outputs.contains(path) && !add_project(path, &owner)) {
        gather(owner, path, outputs, sources);
      }
    }
  }

  FileIndex& m_files;
  const Selection& m_selection;
  std::vector<Project> m_projects;
};

}  // namespace

std::vector<Project> find_projects(FileIndex& files, const Selection& selection) {
  return Finder(files, selection).find();
}

std::set<std::string> outputs_named_in(FileIndex& files, const std::string& folder) {
  static const Regex out_dir(R"re("outDir"\s*:\s*"([^"]+)")re");
  std::set<std::string> outputs;
  for (const std::string& file : files.list(folder).files) {
    if (file == node::k_manifest) {
      const Strings ignored = ignored_in(files.absolute(folder));
      Strings names = files.list(folder).folders;
      append(names, {"out", "dist", "build"});
      for (const std::string& name : names) {
        if (std::string path = join_path(folder, name); is_output(files, path, ignored)) {
          outputs.insert(std::move(path));
        }
      }
    } else if (matches_pattern(file, "tsconfig*.json")) {
      const std::string text = read_text(files.absolute(join_path(folder, file))).value_or("");
      if (const auto match = out_dir.find(text)) {
        outputs.insert(normal_path(join_path(folder, match->at(1))));
      }
    }
  }
  return outputs;
}

bool is_extension(const Json& manifest) {
  return manifest["engines"]["vscode"].exists();
}

Result<> check_installed(const std::string& folder, const Json& manifest) {
  if (uses_plug_and_play(folder)) {
    return {};
  }
  const auto manager = [&] { return manager_named_for(folder).first; };
  for (const char* name : k_frameworks) {
    if (node::depends_on(manifest, name) && !node::installed_package(folder, name)) {
      return fail("{} depends on {}, which is not in node_modules: run `{} install` in {}",
                  node::k_manifest, name, manager(), folder);
    }
  }
  if (has_test_script(manifest) && !is_installed(folder, manifest) && !is_extension(manifest)) {
    return fail("nothing that {} depends on is in node_modules: run `{} install` in {}",
                node::k_manifest, manager(), folder);
  }
  return {};
}

}  // namespace assay::javascript
