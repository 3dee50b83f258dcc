#include "ecosystems/javascript/project/test_command.hpp"

#include <algorithm>
#include <set>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

struct ManagerSign {
  std::string_view file;
  std::string_view manager;
};

/// What did the install says more than a lock file, of which a project can have several.
constexpr std::array<ManagerSign, 8> k_manager_signs{{{"node_modules/.modules.yaml", "pnpm"},
                                                      {"node_modules/.yarn-state.yml", "yarn"},
                                                      {"node_modules/.yarn-integrity", "yarn"},
                                                      {".pnp.cjs", "yarn"},
                                                      {"node_modules/.package-lock.json", "npm"},
                                                      {"package-lock.json", "npm"},
                                                      {"pnpm-lock.yaml", "pnpm"},
                                                      {"yarn.lock", "yarn"}}};

/// One for each time that a script, with its hooks, names a framework. `path` is the way to it.
void add_launches(const Scripts& scripts, const std::string& name, Strings path,
                  Strings& launches) {
  constexpr std::size_t k_max_depth = 8;
  if (std::ranges::count(path, name) > 0 || path.size() > k_max_depth) {
    return;
  }
  path.push_back(name);
  for (const std::string& script : {"pre" + name, name, "post" + name}) {
    for (const std::string& command : commands_of(scripts.text(script))) {
      const Strings called = scripts.called_by(command);
      if (called.empty() && starts_framework(command)) {
        launches.push_back(command);
      }
      for (const std::string& each : called) {
        add_launches(scripts, each, path, launches);
      }
    }
  }
}

}  // namespace

std::pair<std::string, std::string> manager_named_for(std::string folder) {
  for (;; folder = std::string(parent_of(folder))) {
    const std::string named = node::read_manifest(folder).value_or(Json())["packageManager"].text();
    if (std::string name = named.substr(0, named.find('@'));
        is_one_of(name, {"npm", "pnpm", "yarn"})) {
      return {std::move(name), join_path(folder, node::k_manifest)};
    }
    for (const auto& [file, manager] : k_manager_signs) {
      if (std::string path = join_path(folder, file); is_file(path)) {
        return {std::string(manager), std::move(path)};
      }
    }
    if (folder == parent_of(folder) || status_of(join_path(folder, ".git"))) {
      return {"npm", ""};
    }
  }
}

bool has_test_script(const Json& manifest) {
  static const Regex placeholder(R"(^\s*(echo\b[^&;|]*((&&|;)\s*exit \d)?|exit \d|true|:)?\s*$)");
  static const Regex foreign(R"(^(npx +)?(assay|go test|dotnet test|ctest|cargo test)(\s|$))");
  const Scripts scripts(manifest);
  return !placeholder.found_in(scripts.text("test")) &&
         std::ranges::none_of(scripts.reached_by("npm run test"),
                              [](const std::string& each) { return foreign.found_in(each); });
}

bool uses_hosts(const std::string& folder, const Json& manifest) {
  static const Regex command(R"(\b(vscode-test|[rR]un-?[tT]ests?)\b)");
  const bool names_framework =
      std::ranges::any_of(Scripts(manifest).reached_by("npm run test"), starts_framework);
  const bool is_scripted = manifest["engines"]["vscode"].exists()
                               ? command.found_in(manifest["scripts"].dump()) || !names_framework
                               : contains(manifest["scripts"]["test"].text(), "vscode-test");
  return is_scripted || node::depends_on(manifest, "@assay/vitest-vscode") ||
         std::ranges::any_of(
             list_folder(folder),
             [&](const FolderEntry& entry) {
               return entry.type == FileType::file &&
                      (entry.name.starts_with(".vscode-test.") ||
                       (entry.name.starts_with("vite") &&
                        contains(read_file(join_path(folder, entry.name)).value_or(""),
                                 "vscodeExtensionHost")));
             }) ||
         (manifest["engines"]["vscode"].exists() &&
          (node::depends_on(manifest, "@vscode/test-electron") ||
           node::depends_on(manifest, "vscode-test")));
}

bool is_run_by_script(const std::string& folder, const Json& manifest) {
  return has_test_script(manifest) && !uses_hosts(folder, manifest);
}

bool is_whole_run(const ProjectContext& context) {
  const RunOptions& options = context.services().run_options();
  return context.runs_whole() && !context.records_coverage() && !options.debugging &&
         !options.repetition && !options.is_trial &&
         context.settings().get<Strings>("labels").empty();
}

Strings packages_of(const Project& project, const std::string& root) {
  const std::string& top = project.name.folder;
  std::set<std::string> folders;
  for (const std::string& source : project.sources) {
    std::string_view folder = parent_of(source);
    while (folder != top && folder != parent_of(folder) && folders.emplace(folder).second) {
      folder = parent_of(folder);
    }
  }
  Strings packages{top};
  std::ranges::copy_if(folders, std::back_inserter(packages), [&](const std::string& folder) {
    return is_file(join_path(join_path(root, folder), node::k_manifest));
  });
  return packages;
}

std::string package_holding(const Strings& packages, std::string_view path) {
  std::string innermost;
  for (const std::string& package : packages) {
    if (is_within(path, package)) {
      innermost = package;
    }
  }
  return innermost;
}

Result<std::string> package_manager_of(const std::string& folder, const Environment& environment) {
  const auto [manager, sign] = manager_named_for(folder);
  if (find_program(manager, environment)) {
    return manager;
  }
  if (manager == "npm") {
    return fail(
        "the test script of {} needs npm, which is not on PATH: install it (on Debian, apt install "
        "npm)",
        folder);
  }
  return fail(
      "{} shows that the project uses {}, which is not on PATH: run `npm install -g {}`, or "
      "`corepack enable`",
      sign, manager, manager);
}

Result<Stage> script_stage(const std::string& folder, const std::string& script,
                           const Environment& environment) {
  return package_manager_of(folder, environment).map([&](const std::string& manager) {
    Command command{{manager, "run", script}, folder, environment};
    if (script == "test") {
      command.arguments = {manager, script};
    }
    return Stage{join(command.arguments, " "), std::move(command)};
  });
}

void add_script_arguments(Stage& stage, const Strings& arguments) {
  Strings& words = stage.command.arguments;
  if (!arguments.empty() && words.front() == "npm") {
    words.emplace_back("--");
  }
  append(words, arguments);
}

Strings launches_of(const Scripts& scripts, const std::string& name) {
  Strings launches;
  add_launches(scripts, name, {}, launches);
  return launches;
}

}  // namespace assay::javascript
