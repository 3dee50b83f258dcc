// Reads the scripts of package.json, which are shell text.
#pragma once

#include <string>

#include "base/text/json.hpp"

namespace assay::javascript {

/// The commands of an `a && b; c` chain. A `cd` or an `export` goes in front of those after it.
Strings commands_of(std::string_view script);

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
