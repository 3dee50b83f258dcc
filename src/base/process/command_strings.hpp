#pragma once

#include <vector>

#include "base/process/command.hpp"

namespace assay {

/// A command's arguments and environment as the arrays that `exec` takes. PWD names its folder.
class CommandStrings {
 public:
  explicit CommandStrings(const Command& command) : m_arguments(command.arguments) {
    for (const auto& [name, value] : command.environment) {
      if (name != "PWD") {
        m_variables.emplace_back(name).append("=").append(value);
      }
    }
    m_variables.push_back("PWD=" + command.folder);
    m_argv = pointers_to(m_arguments);
    m_envp = pointers_to(m_variables);
  }
  CommandStrings(const CommandStrings&) = delete;
  CommandStrings& operator=(const CommandStrings&) = delete;

  char** argv() { return m_argv.data(); }
  char** envp() { return m_envp.data(); }

 private:
  static std::vector<char*> pointers_to(Strings& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts) {
      pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
  }

  Strings m_arguments;
  Strings m_variables;
  std::vector<char*> m_argv;
  std::vector<char*> m_envp;
};

}  // namespace assay
