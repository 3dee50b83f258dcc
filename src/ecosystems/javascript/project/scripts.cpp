#include "ecosystems/javascript/project/scripts.hpp"

#include <set>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::javascript {
namespace {

/// The length of the first command: up to a separator outside quotes and brackets.
std::size_t first_command_size(std::string_view script) {
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char c = script[at];
    if (c == '\\') {
      ++at;
    } else if (quote != 0) {
      quote = c == quote ? '\0' : quote;
    } else if (c == '"' || c == '\'' || c == '`') {
      quote = c;
    } else if (c == '(' || c == '{') {
      ++depth;
    } else if (c == ')' || c == '}') {
      --depth;
    } else if (depth == 0 && (c == ';' || c == '\n' || script.substr(at).starts_with("&&"))) {
      return at;
    }
  }
  return script.size();
}

/// Without what only leads to its program, such as variables and `npx`.
std::string_view from_program(std::string_view step) {
  static const Regex lead(
      R"(^(?:(?:\w+=(?:'[^']*'|"[^"]*"|\S)*|cross-env|npx|(?:pnpm|yarn) exec|-\S+)\s+)*(?:\S*/\.bin/)?)");
  const auto match = lead.find(step);
  return step.substr(match ? match->front().size() : 0);
}

bool is_check(std::string_view command) {
  static const Regex program(
      R"(^(?:(?:pnpm|yarn) )?(?:(?:es|ts|style|ox|dts|pub|markdown|json|yaml|html)lint|publint|jshint|prettier|biome|dprint|oxfmt|xo|(?:semi|ts-)?standard|tsd|tstyche|attw|knip|cspell|flow|codecov|coveralls|size-limit|(?:c8|nyc) (?:check-coverage|report)|(?:tsc|tsgo|vue-tsc)\b.* --noEmit)(?:\s|$))");
  return program.found_in(command) && !contains(command, "--noEmit false");
}

}  // namespace

Strings steps_of(std::string_view script) {
  // What binds across `&&`, or could hide one from a search that only knows quotes and brackets.
  static const Regex entangled(
      R"(\|\||<<|(^|\s)#|(^|[^&>])&($|[^&>])|"[^"]*(\$\(|`)[^")]*"|&&\s*(&&|$))");
  Strings steps;
  for (std::string_view rest = script; !entangled.found_in(rest);) {
    const std::size_t size = first_command_size(rest);
    steps.emplace_back(trim(rest.substr(0, size)));
    rest.remove_prefix(size);
    if (rest.empty()) {
      return steps;
    }
    if (!consume(rest, "&&")) {
      break;
    }
  }
  return {std::string(script)};
}

bool starts_framework(std::string_view command) {
  static const Regex framework(
      R"((^|[\s/])(_?mocha|ts-mocha|vitest|jest|borp)(\.[cm]?js)?(\s|$)|\s--test(\s|$)|(react-scripts|craco) test\b)");
  return framework.found_in(command);
}

bool only_starts_framework(std::string_view step) {
  static const Regex plain(
      R"(^(\S*/)?(_?mocha|ts-mocha|vitest|jest|borp|react-scripts|craco|node|tsx|c8|nyc|dotenv)(\.[cm]?js)?(\s[^;|&`\n]*)?$)");
  return starts_framework(step) && plain.found_in(from_program(step));
}

bool is_bare_framework(std::string_view step) {
  static const Regex bare(
      R"(^(\w+=[\w./:-]* +)*((\S*node_modules/\.bin/)?(_?mocha|jest|vitest)|node( +--[\w=-]+)* +--test)( [^;|&<>(){}$`~\n]*)?$)");
  static const Regex reads_early(R"(\bNODE_OPTIONS=|\bnode .*(--env-file|config-file|--watch))");
  return bare.found_in(step) && !reads_early.found_in(step);
}

Role role_of(std::string_view step, std::string_view script) {
  static const Regex compound(R"([;\n`|]|\$\(|&&|(^|[^>])&($|[^>]))");
  static const Regex setting(
      R"(^(cd|export|source|\.|set|unset|umask|ulimit|trap|eval|alias)\s|^\w+=('[^']*'|"[^"]*"|\S)*$)");
  static const Regex remark(R"(^((echo|printf)\b[^>]*|true|:|exit 0|date|pwd)$)");
  static const Regex call(R"(^(npm|pnpm|yarn|run-s|npm-run-all)\s[^$<>]*$)");
  static const Regex does_more(
      R"(\s(install|ci|i|add|pack|link|publish|exec|dlx|rebuild|prune|version|-p|--parallel)(\s|$))");
  static const Regex host(R"((^|[\s/])vscode-test(\s|$))");
  static const Regex runner(
      R"(^((c8|nyc) (-\S+ )*)?(ava|tap|tape|uvu|qunit|jasmine|karma|playwright test|cypress run|bun test|deno test|ng test)(\s|$))");
  static const Regex builds(
      R"(^(tsc|tsgo|esbuild|webpack|rollup|rolldown|babel|swc|tsup|tsdown|unbuild|rimraf|rm|mkdir)(\s|$)|(^|[\s/:])(build|compile|bundle)(\.\w+|\s|$))");
  static const Regex named_build(R"((^|:|pre|post)(build|compile|bundle)\b)");
  static const Regex named_check(
      R"((^|:)(lint|eslint|prettier|typecheck|type-check|check-types)(:|$))");
  const std::string_view command = from_program(step);
  if (step.starts_with("! ")) {
    return Role::runner;
  }
  if (setting.found_in(step) && first_command_size(step) == step.size() && !contains(step, "||")) {
    return Role::setting;
  }
  if (compound.found_in(step)) {
    return Role::other;
  }
  if (host.found_in(step)) {
    return Role::host;
  }
  if (remark.found_in(step)) {
    return Role::remark;
  }
  if (is_check(command)) {
    return Role::check;
  }
  if (starts_framework(step)) {
    return Role::other;
  }
  if (call.found_in(step) && !does_more.found_in(step)) {
    return Role::call;
  }
  if (runner.found_in(command)) {
    return Role::runner;
  }
  if (builds.found_in(command) || named_build.found_in(script)) {
    return Role::build;
  }
  static const Regex names_tests("test|spec");
  return named_check.found_in(script) && !names_tests.found_in(step) ? Role::check : Role::other;
}

Strings commands_of(std::string_view script) {
  // Its parts make no sense alone.
  static const Regex compound(R"((^|[;&\n])\s*(if|for|while|case)\s)");
  // Each part repeats the settings before it, so a very long one stays whole too.
  constexpr std::size_t k_max_split_size = std::size_t{16} << 10;
  if (script.size() > k_max_split_size || compound.found_in(script)) {
    return {std::string(script)};
  }
  Strings commands;
  std::string setting;
  while (!script.empty()) {
    const std::size_t size = first_command_size(script);
    const std::string command(trim(script.substr(0, size)));
    script.remove_prefix(size);
    script.remove_prefix(script.starts_with("&&") ? 2 : script.substr(0, 1).size());
    if (command.starts_with("cd ") || command.starts_with("export ")) {
      setting += command + " && ";
    } else if (!command.empty()) {
      commands.push_back(setting + command);
    }
  }
  return commands;
}

Strings Scripts::names() const {
  Strings names;
  for (const auto& [name, body] : m_scripts.members()) {
    names.push_back(name);
  }
  return names;
}

Strings Scripts::called_by(const std::string& command) const {
  static const Regex caller(R"(\b(?:npm|pnpm|yarn|run-[sp]|npm-run-all|concurrently)\b(.*))");
  const auto call = caller.find(command);
  Strings called;
  for (const auto word : split(call ? call->at(1) : "", ' ')) {
    std::string name = replace_all(replace_all(word, "\"", ""), "'", "");
    name.erase(0, name.starts_with("npm:") ? 4 : 0);
    if (name.ends_with('*')) {
      std::ranges::copy_if(names(), std::back_inserter(called),
                           [&](const std::string& each) { return matches_pattern(each, name); });
    } else if (m_scripts[name].exists()) {
      called.push_back(name);
    }
  }
  return called;
}

Strings Scripts::reached_by(const std::string& command) const {
  Strings commands{command};
  std::set<std::string> seen;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    for (const std::string& name : called_by(commands[index])) {
      if (seen.insert(name).second) {
        append(commands, commands_of(text(name)));
      }
    }
  }
  return commands;
}

}  // namespace assay::javascript
