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

}  // namespace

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
