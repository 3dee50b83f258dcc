// Reads the scripts of package.json, which are shell text.
#pragma once

#include <cstdint>
#include <string>

#include "base/text/json.hpp"

namespace assay::javascript {

/// The commands of an `a && b; c` chain. A `cd` or an `export` goes in front of those after it.
Strings commands_of(std::string_view script);

/// The commands of an `a && b` chain, as they are written. Any other script is one step.
Strings steps_of(std::string_view script);

/// What a step is for, as far as its words show. A wrong guess can cost time, or the name of a
/// failure: only a check or a runner is ever left out, and only from a narrowed run.
enum class Role : std::uint8_t {
  /// It sets up the shell, as `cd` does.
  setting,
  /// It only prints.
  remark,
  /// It only has a package manager run other scripts, in turn.
  call,
  build,
  /// A linter or a type check.
  check,
  /// A test framework that assay cannot look into.
  runner,
  /// It starts VS Code.
  host,
  other,
};

/// `script` is the name of the one that holds the step.
Role role_of(std::string_view step, std::string_view script);
/// Whether a command names a framework that assay can look into.
bool starts_framework(std::string_view command);

/// Whether it does no more than that, by way of the usual wrappers at most.
bool only_starts_framework(std::string_view step);
/// Whether a step is a framework's own program, whose hook runs before anything of the project is
/// read, but for the shell's patterns.
bool is_bare_framework(std::string_view step);

class Scripts {
 public:
  explicit Scripts(const Json& manifest) : m_scripts(manifest["scripts"]) {}

  [[nodiscard]] Strings names() const;
  /// Empty if there is none.
  [[nodiscard]] std::string text(std::string_view name) const { return m_scripts[name].text(); }
  /// The scripts that a command starts, through npm or the like.
  [[nodiscard]] Strings called_by(const std::string& command) const;
  /// A command, and those of every script that it may reach.
  [[nodiscard]] Strings reached_by(const std::string& command) const;

 private:
  Json m_scripts;
};

}  // namespace assay::javascript
