#include "ecosystems/javascript/project/done_steps.hpp"

#include <algorithm>
#include <set>

#include "base/text/regex.hpp"

namespace assay::javascript {
namespace {

/// Replaces a command where it stands whole between the shell's separators.
std::string without_command(std::string step, const std::string& command) {
  constexpr std::string_view k_nothing = "true";
  for (std::size_t at = 0; (at = step.find(command, at)) != std::string::npos; ++at) {
    const std::size_t before = std::string_view(step).substr(0, at).find_last_not_of(" \t");
    const std::size_t after = step.find_first_not_of(" \t", at + command.size());
    if ((before == std::string::npos || contains(";&|({\n", step.substr(before, 1))) &&
        (after == std::string::npos || contains(";&|)\n", step.substr(after, 1)))) {
      step.replace(at, command.size(), k_nothing);
    }
  }
  return step;
}

}  // namespace

bool DoneSteps::has_script(std::string_view name) const {
  return std::ranges::any_of(scripts, [&](const std::string& each) {
    return name == each || name == "pre" + each || name == "post" + each;
  });
}

std::string DoneSteps::rest_of(std::string_view step) const {
  static const Regex idle(R"(^(true|:|exit \d|[\s;&|(){}])*$)");
  std::string rest(step);
  for (const std::string& command : commands) {
    rest = without_command(std::move(rest), command);
  }
  return rest != step && idle.found_in(rest) ? "" : rest;
}

std::vector<Role> DoneSteps::roles_left(const Scripts& all) const {
  std::vector<Role> roles;
  Strings names{"test"};
  std::set<std::string> seen;
  while (!names.empty()) {
    const std::string name = std::move(names.back());
    names.pop_back();
    if (has_script(name) || !seen.insert(name).second) {
      continue;
    }
    for (const std::string& script : {"pre" + name, name, "post" + name}) {
      for (const std::string& command : commands_of(all.text(script))) {
        const std::string rest = rest_of(steps_of(command).back());
        const Strings called = all.called_by(rest);
        append(names, called);
        if (const Role role = role_of(rest, script);
            called.empty() && !rest.empty() && role != Role::remark && role != Role::host) {
          roles.push_back(role);
        }
      }
    }
  }
  return roles;
}

}  // namespace assay::javascript
