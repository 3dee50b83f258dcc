#include "cli/completions.hpp"

#include "base/text/unicode.hpp"

namespace assay::cli {
namespace {

using Paths = Choices::Paths;

/// The full names of the commands below the program.
Strings command_words(const CommandOutline& program) {
  Strings names;
  for (const CommandOutline* command : program.flattened()) {
    if (command != &program) {
      names.push_back(shell_quoted(command->name));
    }
  }
  return names;
}

/// "assay run --grep" and the like: the word after one of them is no command.
Strings valued_options(const CommandOutline& program) {
  Strings names;
  for (const CommandOutline* command : program.flattened()) {
    for (const OptionOutline& option : command->options) {
      if (option.needs_value() && !command->commands.empty()) {
        for (const std::string& name : option.names) {
          names.push_back(shell_quoted(command->name + " " + name));
        }
      }
    }
  }
  return names;
}

constexpr const char* k_bash_script =
    R"script(# bash completion for assay. `assay completions bash` wrote it.
_assay() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command=assay words='' paths='' i
  # Readline makes three words of --name=value.
  if [[ $word == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  for ((i = 1; i < COMP_CWORD; i++)); do
    case "$command ${{COMP_WORDS[i]}}" in
      {valued}) i=$((i + 1)) ;;
      {commands}) command+=" ${{COMP_WORDS[i]}}" ;;
    esac
  done
  case "$command:$previous:$word" in
{cases}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ -z $paths ]] || compopt -o "$paths"
}}
complete -F _assay assay
)script";

std::string bash_case(const std::string& pattern, const Choices& choices) {
  const char* paths = choices.paths == Paths::files     ? " paths=default"
                      : choices.paths == Paths::folders ? " paths=plusdirs"
                                                        : "";
  return fmt::format("    {}) words={}{} ;;\n", pattern, shell_quoted(join(choices.words, " ")),
                     paths);
}

std::string bash_cases(const CommandOutline& command) {
  std::string cases;
  Strings names;
  for (const OptionOutline& option : command.options) {
    append(names, option.names);
    if (!option.needs_value()) {
      continue;
    }
    for (const std::string& name : option.names) {
      cases += bash_case(shell_quoted(command.name + ":" + name + ":") + "*", option.choices());
    }
  }
  Choices operands = command.operand ? command.operand->choices() : Choices();
  for (const CommandOutline& child : command.commands) {
    operands.words.emplace_back(child.word());
  }
  const std::string start = shell_quoted(command.name + ":");
  return cases + bash_case(start + "*:-*", {names}) + bash_case(start + "*", operands);
}

std::string write_bash(const CommandOutline& program) {
  std::string cases;
  for (const CommandOutline* command : program.flattened()) {
    cases += bash_cases(*command);
  }
  return fmt::format(
      fmt::runtime(k_bash_script), fmt::arg("valued", join(valued_options(program), " | ")),
      fmt::arg("commands", join(command_words(program), " | ")), fmt::arg("cases", cases));
}

std::string zsh_function(const CommandOutline& command) {
  return "_" + replace_all(command.name, " ", "_");
}

/// `:message:action`, as `_arguments` takes it.
std::string zsh_value(const OptionOutline& option) {
  const Choices choices = option.choices();
  const std::string words = choices.words.empty() ? " " : "(" + join(choices.words, " ") + ")";
  const char* paths = choices.paths == Paths::files ? "_files" : "_files -/";
  const std::string action =
      choices.paths == Paths::none ? words
      : choices.words.empty()
          ? paths
          : fmt::format(R"(_alternative "names\:name\:{}" "paths\:path\:{}")", words, paths);
  return fmt::format(":{}:{}", option.placeholder, action);
}

std::string zsh_option(const OptionOutline& option, const std::string& name) {
  const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
  if (option.placeholder.empty()) {
    return fmt::format("{}[{}]", name, help);
  }
  return fmt::format("*{}{}[{}]{}{}", name, name.starts_with("--") ? "=" : "+", help,
                     option.needs_value() ? "" : ":", zsh_value(option));
}

std::string zsh_definition(const CommandOutline& command) {
  Strings specs;
  for (const OptionOutline& option : command.options) {
    for (const std::string& name : option.names) {
      specs.push_back(shell_quoted(zsh_option(option, name)));
    }
  }
  const std::string name = zsh_function(command);
  if (command.commands.empty()) {
    if (const auto& operand = command.operand) {
      specs.push_back(shell_quoted((operand->takes_many ? "*" : "1") + zsh_value(*operand)));
    }
    return fmt::format("{}() {{\n  _arguments -s -S \\\n    {}\n}}\n\n", name,
                       join(specs, " \\\n    "));
  }
  Strings children;
  for (const CommandOutline& child : command.commands) {
    children.push_back(shell_quoted(fmt::format("{}:{}", child.word(), child.summary)));
  }
  return fmt::format(R"script({name}() {{
  local curcontext=$curcontext state state_descr line matches=$compstate[nmatches]
  local -A opt_args
  local -a children=(
    {children}
  )
  local -a own=(
    {specs}
  )
  _arguments -C -s -S $own '1: :->first' '*:: :->rest'
  if [[ $state == rest ]] && (($+functions[{name}_$line[1]])); then
    {name}_$line[1]
  elif [[ $state == rest ]]; then
    _arguments -s -S $own{operands}
  elif [[ -n $state ]]; then
    _describe command children{files}
  fi
  ((compstate[nmatches] > matches))
}}

)script",
                     fmt::arg("name", name), fmt::arg("children", join(children, "\n    ")),
                     fmt::arg("specs", join(specs, "\n    ")),
                     fmt::arg("operands", command.operand ? " '*: :_files'" : ""),
                     fmt::arg("files", command.operand ? "\n    _files" : ""));
}

std::string write_zsh(const CommandOutline& program) {
  std::string script = "#compdef assay\n# `assay completions zsh` wrote it.\n\n";
  for (const CommandOutline* command : program.flattened()) {
    script += zsh_definition(*command);
  }
  return script + R"(# It is either loaded from fpath, or sourced.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _assay "$@"
else
  compdef _assay assay
fi
)";
}

constexpr const char* k_fish_start =
    R"script(# fish completion for assay. `assay completions fish` wrote it.
function __assay_command_is
    set -l typed assay
    set -l words (commandline -opc)[2..]
    while set -q words[1]
        switch "$typed $words[1]"
            case {valued}
                set -e words[1]
            case {commands}
                set typed "$typed $words[1]"
        end
        set words $words[2..]
    end
    test "$typed" = "$argv"
end

complete -c assay -f
)script";

std::string fish_value(const OptionOutline& option) {
  Choices choices = option.choices();
  if (choices.paths == Paths::folders) {
    choices.words.emplace_back("(__fish_complete_directories)");
  }
  return (choices.paths == Paths::files ? " -F" : " -f") +
         (choices.words.empty() ? "" : " -a " + shell_quoted(join(choices.words, " ")));
}

std::string fish_rules(const CommandOutline& command) {
  const std::string start =
      "complete -c assay -n " + shell_quoted("__assay_command_is " + command.name);
  std::string rules = command.operand ? start + fish_value(*command.operand) + "\n" : "";
  for (const CommandOutline& child : command.commands) {
    rules += fmt::format("{} -a {} -d {}\n", start, child.word(), shell_quoted(child.summary));
  }
  for (const OptionOutline& option : command.options) {
    rules += start;
    for (const std::string& name : option.names) {
      rules += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    rules += option.needs_value() ? " -r" + fish_value(option) : "";
    rules += " -d " + shell_quoted(option.help) + "\n";
  }
  return rules;
}

std::string write_fish(const CommandOutline& program) {
  std::string script = fmt::format(fmt::runtime(k_fish_start),
                                   fmt::arg("valued", join(valued_options(program), " ")),
                                   fmt::arg("commands", join(command_words(program), " ")));
  for (const CommandOutline* command : program.flattened()) {
    script += fish_rules(*command);
  }
  return script;
}

}  // namespace

Result<std::string> write_completions(const CommandOutline& program, std::string_view shell) {
  if (shell == "bash") {
    return write_bash(program);
  }
  if (shell == "zsh") {
    return write_zsh(program);
  }
  if (shell == "fish") {
    return write_fish(program);
  }
  return fail("the shell must be bash, zsh or fish, not '{}'", shell);
}

}  // namespace assay::cli
