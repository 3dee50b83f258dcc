// The command line as plain data, from which the completions and the manual page are written.
#pragma once

#include <cstdint>
#include <optional>

#include "base/text/text.hpp"

namespace assay::cli {

/// What a shell can offer for a value.
struct Choices {
  enum class Paths : std::uint8_t { none, folders, files };

  Strings words;
  Paths paths = Paths::none;
};

struct OptionOutline {
  /// With their dashes. An operand has none.
  Strings names;
  /// Empty for a flag, and in brackets if it can be left out. Its alternatives are parted by `|`:
  /// one in lower case stands for itself, DIR for a folder, and FILE, PATH or TARGET for any path.
  std::string placeholder;
  std::string help;
  bool is_required = false;
  bool takes_many = false;

  [[nodiscard]] bool needs_value() const {
    return !placeholder.empty() && !placeholder.starts_with('[');
  }
  [[nodiscard]] Choices choices() const;
};

struct CommandOutline {
  /// As it is typed: "assay fuzz triage".
  std::string name;
  std::string summary;
  /// What `--help` ends with.
  std::string notes;
  std::optional<OptionOutline> operand;
  std::vector<OptionOutline> options;
  std::vector<CommandOutline> commands;

  /// The last of its name.
  [[nodiscard]] std::string_view word() const { return split(name, ' ').back(); }
  /// Itself, then all below it.
  [[nodiscard]] std::vector<const CommandOutline*> flattened() const;
};

}  // namespace assay::cli
