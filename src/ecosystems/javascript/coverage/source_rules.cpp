#include "ecosystems/javascript/coverage/source_rules.hpp"

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/javascript/coverage/code_outline.hpp"
#include "ecosystems/javascript/coverage/import_graph.hpp"
#include "ecosystems/javascript/coverage/script_facts.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"

namespace assay::javascript {

bool is_compiled_output(const std::string& root, std::string_view path) {
  std::string_view script = path;
  script.remove_suffix(script.ends_with(".map") ? 4 : 0);
  if (script.ends_with("js") &&
      is_file(join_path(root, script.substr(0, script.size() - 2)) + "ts")) {
    return true;
  }
  for (std::string_view folder = path; folder != parent_of(folder);) {
    folder = parent_of(folder);
    if (is_file(join_path(join_path(root, folder), node::k_manifest))) {
      FileIndex files(root, {});
      return path.ends_with(".tsbuildinfo") ||
             std::ranges::any_of(outputs_named_in(files, std::string(folder)),
                                 [&](const std::string& output) {
                                   return output != folder && is_within(path, output);
                                 });
    }
  }
  return false;
}

bool JavaScriptSourceRules::is_source(std::string_view file) const {
  return node::is_script(file);
}

bool JavaScriptSourceRules::is_check(const Node& test) const {
  return is_one_of(test.handle, {k_check_handle, k_gate_handle});
}

SourceHints JavaScriptSourceRules::hints(const std::string& file) const {
  static const Regex builds(R"re("(pretest|(pre)?(build|compile))[^"]*"\s*:|"test"\s*:.*(&&|;))re");
  static const Regex redirects(
      R"re(\b(alias|moduleNameMapper|setupFiles|globalSetup)\b|"(paths|imports)"\s*:)re");
  if (name_of(file) == node::k_manifest || name_of(file).starts_with("tsconfig")) {
    const std::string text = read_file(file).value_or("");
    return {.uses_other_code = redirects.found_in(text) || contains(text, "../"),
            .builds_other_code = builds.found_in(text)};
  }
  if (!node::is_script(file)) {
    return {};
  }
  const ScriptFacts facts = read_script_facts("/", file);
  return {.uses_other_code = facts.runs_anything || facts.reads_anything ||
                             std::ranges::any_of(facts.mentions, node::is_script) ||
                             redirects.found_in(read_file(file).value_or(""))};
}

std::optional<CodeOutline> JavaScriptSourceRules::outline(const std::string& file,
                                                          std::string_view text) const {
  return node::is_script(file) && !node::is_surely_test(file) ? outline_functions(file, text)
                                                              : std::nullopt;
}

std::unique_ptr<DependencyGraph> JavaScriptSourceRules::graph(const Project& project,
                                                              const Node& top,
                                                              const std::string& root) const {
  return import_graph(project, top, root);
}

}  // namespace assay::javascript
