#include "adapters/javascript/compile_steps.hpp"

#include <algorithm>
#include <set>

#include "adapters/javascript/finder.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/regex.hpp"
#include "hosts/node/package.hpp"

namespace assay::javascript {
namespace {

Strings npm_run(std::string_view script) {
  return {"npm", "run", "--silent", std::string(script)};
}

/// The commands of a script that is a plain `a && b` chain. Nothing for any other.
std::optional<Strings> chain_of(const std::string& script) {
  static const Regex intricate(R"([;|`(\n]|(^|&&)\s*(cd|export)\s|["'][^"']*&&[^"']*["'])");
  if (intricate.found_in(script)) {
    return std::nullopt;
  }
  Strings commands;
  const std::string lines = replace_all(script, "&&", "\n");
  for (const auto command : split_lines(lines)) {
    commands.emplace_back(trim(command));
  }
  return commands;
}

class Planner {
 public:
  Planner(const std::string& folder, const Json& manifest)
      : m_folder(folder), m_manifest(manifest) {}

  std::vector<Strings> plan() {
    if (const auto chain = chain_of(script("pretest"))) {
      add_commands(*chain);
    } else {
      add_script("pretest");
    }
    Strings test = chain_of(script("test")).value_or(Strings());
    test.erase(
        std::ranges::find_if(test, [&](const std::string& command) { return runs_tests(command); }),
        test.end());
    if (runs_tests(script("test"))) {
      add_commands(test);
    }
    if (m_steps.empty() && tests_need_output()) {
      add_first_of({"compile", "build", "vscode:prepublish"});
      add_first_of({"compile-tests", "compile:tests", "compile:test", "test-compile", "build:tests",
                    "build:test"});
    }
    add_type_check();
    return std::move(m_steps);
  }

 private:
  [[nodiscard]] std::string script(std::string_view name) const {
    return m_manifest["scripts"][name].text();
  }

  /// A command with the text of every script that it may reach.
  [[nodiscard]] std::string expanded(std::string text) const {
    std::set<std::string> seen;
    for (bool grew = true; std::exchange(grew, false);) {
      for (const auto& [name, body] : m_manifest["scripts"].members()) {
        const auto call = Regex::compile(
            fmt::format(R"(\b(npm|pnpm|yarn|run-[sp]|npm-run-all)\b[^&;\n]*[ :]{}(\s|$))",
                        regex_literal(name)));
        if (call && call->found_in(text) && seen.insert(name).second) {
          text += "\n" + body.text();
          grew = true;
        }
      }
    }
    return text;
  }

  [[nodiscard]] bool runs_tests(const std::string& command) const {
    static const Regex runner(R"(\b(_?mocha|vitest|vscode-test|[rR]un-?[tT]ests?|jest)\b)");
    return runner.found_in(expanded(command));
  }

  [[nodiscard]] bool tests_need_output() const {
    static const Regex output(R"((^|[\s'"/=])(out|dist|build|lib)/)");
    return is_extension(m_manifest) || output.found_in(script("test")) ||
           (!script("compile").empty() && !node::depends_on(m_manifest, "vitest"));
  }

  void add_commands(const Strings& commands) {
    static const Regex lints(R"(^[^&]*\b(\w*lint|prettier|biome|format)\b)");
    static const Regex calls(R"(^(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?) +(\S+)$)");
    for (const std::string& command : commands) {
      const auto call = calls.find(command);
      if (command.empty() || lints.found_in(command)) {
        continue;
      }
      if (call && !script(call->at(1)).empty()) {
        add_script(call->at(1));
      } else {
        // A script is the project's own shell text, which npm runs as it would for `npm test`.
        m_steps.push_back({"npm", "exec", "--offline", "--call", command});
        m_text += "\n" + command;
      }
    }
  }

  void add_script(std::string_view name) {
    m_steps.push_back(npm_run(name));
    m_text += "\n" + script(name);
  }

  void add_first_of(std::initializer_list<std::string_view> names) {
    const auto* found =
        std::ranges::find_if(names, [&](std::string_view name) { return !script(name).empty(); });
    if (found != names.end()) {
      add_script(*found);
    }
  }

  void add_type_check() {
    static const Regex bundles(
        R"(\b(esbuild|webpack|rollup|rolldown|tsup|tsdown|vite|swc|babel|parcel|bun)\b)");
    static const Regex checks(R"(\b(tsc|tsgo|vue-tsc)\b)");
    const std::string all = expanded(m_text);
    if (!bundles.found_in(all) || checks.found_in(all)) {
      return;
    }
    const std::size_t before = m_steps.size();
    add_first_of({"check-types", "typecheck", "type-check", "check:types"});
    const auto typescript = node::installed_package(m_folder, "typescript");
    if (m_steps.size() == before && typescript && is_file(join_path(m_folder, "tsconfig.json"))) {
      m_steps.push_back({"node", *typescript + "/bin/tsc", "--noEmit", "-p", "."});
    }
    std::rotate(m_steps.begin(), m_steps.begin() + static_cast<int>(before), m_steps.end());
  }

  const std::string& m_folder;
  const Json& m_manifest;
  std::vector<Strings> m_steps;
  /// The shell text of the steps.
  std::string m_text;
};

}  // namespace

std::vector<Strings> compile_steps(const std::string& folder, const Json& manifest,
                                   const Settings& settings) {
  if (!settings.values.contains("compile")) {
    return Planner(folder, manifest).plan();
  }
  std::vector<Strings> steps;
  for (const std::string& name : settings.get<Strings>("compile")) {
    if (manifest["scripts"][name].exists()) {
      steps.push_back(npm_run(name));
    }
  }
  return steps;
}

}  // namespace assay::javascript
