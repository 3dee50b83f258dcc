#include "ecosystems/javascript/project/compile_steps.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/scripts.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

Strings npm_run(std::string_view script) {
  return {"npm", "run", "--silent", std::string(script)};
}

/// The test framework that a command starts itself; empty if none.
std::string framework_of(const std::string& command) {
  static const Regex compiler(R"(^(npx +)?(tsc|esbuild|webpack|rollup|babel|swc|rm|rimraf|cp)\s)");
  static const Regex framework(
      R"((?i)(?:^|[\s/])_?(mocha|vitest|vscode-test|jest|run-?test)s?(?:\.(?:[cm]?[jt]s|sh))?(?:\s|$))");
  const auto match = compiler.found_in(command) ? std::nullopt : framework.find(command);
  return match ? lowercase(match->at(1)) : "";
}

class Planner {
 public:
  Planner(const std::string& folder, const Json& manifest)
      : m_folder(folder), m_manifest(manifest), m_scripts(manifest) {}

  std::vector<Strings> plan() {
    // As in runtime/javascript/configure/scripts.cjs, which finds what these steps prepare.
    static const Regex repeat(R"(watch|cov|debug|inspect|update|snap|:(ci|ui|dev|all|only)$)");
    follow("test");
    const std::set<std::string> main = frameworks_of("npm run test");
    for (const std::string& name : m_scripts.names()) {
      if ((name.starts_with("test:") || name.starts_with("test-")) && !repeat.found_in(name) &&
          !std::ranges::includes(main, frameworks_of("npm run " + name))) {
        follow(name);
      }
    }
    if (m_steps.empty() && tests_need_output()) {
      add_first_of({"compile", "build", "vscode:prepublish"});
      add_first_of({"compile-tests", "compile:tests", "compile:test", "test-compile", "build:tests",
                    "build:test"});
    }
    add_type_check();
    return std::move(m_steps);
  }

  [[nodiscard]] const DoneSteps& done() const { return m_done; }

 private:
  /// Adds what a script does on its way to a test framework.
  void follow(const std::string& name) {
    if (!m_followed.insert(name).second) {
      return;
    }
    add_commands(commands_of(m_scripts.text("pre" + name)));
    Strings ahead;
    for (const std::string& command : commands_of(m_scripts.text(name))) {
      if (frameworks_of(command).empty()) {
        ahead.push_back(command);
        continue;
      }
      for (const std::string& called : m_scripts.called_by(command)) {
        ahead.push_back("npm run " + called);
        if (!frameworks_of(ahead.back()).empty()) {
          ahead.pop_back();
          add_commands(std::exchange(ahead, {}));
          follow(called);
        }
      }
      add_commands(std::exchange(ahead, {}));
    }
  }

  [[nodiscard]] std::set<std::string> frameworks_of(const std::string& command) const {
    std::set<std::string> frameworks;
    for (const std::string& each : m_scripts.reached_by(command)) {
      frameworks.insert(framework_of(each));
    }
    frameworks.erase("");
    return frameworks;
  }

  [[nodiscard]] bool only_lints(const std::string& command) const {
    static const Regex linter(
        R"(^(npx +|pnpm( exec)? +|yarn +)?(\S*/)?([\w-]*lint[\w-]*|prettier|biome|dprint|xo|standard)(\s|$))");
    return std::ranges::all_of(m_scripts.reached_by(command), [&](const std::string& each) {
      return linter.found_in(each) || !m_scripts.called_by(each).empty();
    });
  }

  [[nodiscard]] bool is_named_as_linter(std::string_view name) const {
    return contains(name, "lint") &&
           std::ranges::all_of(commands_of(m_scripts.text(name)), [&](const std::string& each) {
             return role_of(each, name) == Role::check;
           });
  }

  [[nodiscard]] bool tests_need_output() const {
    static const Regex output(R"((^|[\s'"/=])(out|dist|build|lib)/)");
    return is_extension(m_manifest) ||
           output.found_in(join(m_scripts.reached_by("npm run test"), "\n")) ||
           (!m_scripts.text("compile").empty() && !node::depends_on(m_manifest, "vitest"));
  }

  void add_commands(const Strings& commands) {
    static const Regex calls(R"(^(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?) +(\S+)$)");
    for (const std::string& command : commands) {
      const auto call = calls.find(command);
      if (only_lints(command) || (call && is_named_as_linter(call->at(1)))) {
        continue;
      }
      m_done.commands.push_back(steps_of(command).back());
      if (call && !m_scripts.text(call->at(1)).empty()) {
        add_script(call->at(1));
      } else {
        // A script is the project's own shell text, which npm runs as it would for `npm test`.
        add_step({"npm", "exec", "--offline", "--call", command}, command);
      }
    }
  }

  void add_script(std::string_view name) {
    m_done.scripts.emplace_back(name);
    add_step(npm_run(name), fmt::format("npm run {}", name));
  }

  /// Two test scripts often begin with the same steps.
  void add_step(Strings step, const std::string& command) {
    if (std::ranges::count(m_steps, step) == 0) {
      m_steps.push_back(std::move(step));
      append(m_commands, m_scripts.reached_by(command));
    }
  }

  void add_first_of(std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find_if(
        names, [&](std::string_view name) { return !m_scripts.text(name).empty(); });
    if (found != names.end()) {
      add_script(*found);
    }
  }

  void add_type_check() {
    static const Regex bundles(
        R"(\b(esbuild|webpack|rollup|rolldown|tsup|tsdown|vite|swc|babel|parcel|bun)\b)");
    static const Regex checks(R"(\b(tsc|tsgo|vue-tsc)\b)");
    const std::string all = join(m_commands, "\n");
    if (!bundles.found_in(all) || checks.found_in(all)) {
      return;
    }
    const std::size_t before = m_steps.size();
    add_first_of({"check-types", "typecheck", "type-check", "check:types"});
    const auto typescript = node::installed_package(m_folder, "typescript");
    if (m_steps.size() == before && typescript && is_file(join_path(m_folder, "tsconfig.json"))) {
      m_steps.push_back({"node", *typescript + "/bin/tsc", "--noEmit", "-p", "."});
    }
    std::ranges::rotate(m_steps, m_steps.begin() + static_cast<int>(before));
  }

  const std::string& m_folder;
  const Json& m_manifest;
  Scripts m_scripts;
  std::vector<Strings> m_steps;
  /// All that the steps may reach.
  Strings m_commands;
  std::set<std::string> m_followed;
  DoneSteps m_done;
};

}  // namespace

std::vector<Strings> compile_steps(const std::string& folder, const Json& manifest,
                                   const Settings& settings) {
  return settings.values.contains("compile") ? chosen_compile_steps(manifest, settings)
                                             : Planner(folder, manifest).plan();
}

DoneSteps compiling_steps(const std::string& folder, const Json& manifest) {
  Planner planner(folder, manifest);
  planner.plan();
  return planner.done();
}

std::vector<Strings> chosen_compile_steps(const Json& manifest, const Settings& settings) {
  std::vector<Strings> steps;
  for (const std::string& name : settings.get<Strings>("compile")) {
    if (manifest["scripts"][name].exists()) {
      steps.push_back(npm_run(name));
    }
  }
  return steps;
}

}  // namespace assay::javascript
