// How assay's results compare with those of the projects' own test commands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay {

struct Difference {
  enum class Type : std::uint8_t {
    /// One side fails as a whole, and the other passes.
    exit_code,
    /// Only the project's own command has the test.
    missing,
    /// Only assay has it.
    extra,
    different,
  };

  Type type = Type::different;
  std::string id;
  Strings path;
  std::optional<Verdict> native;
  std::optional<Verdict> own;
  /// It went away when both sides ran again.
  bool is_flaky = false;
};

/// One native command, beside assay's run of the same projects.
struct CommandComparison {
  /// As shell text.
  std::string command;
  /// Relative to the workspace.
  std::string folder;
  /// As a shell gives it.
  int exit_code = 0;
  Duration duration{};
  /// The end of what it printed.
  std::string output;
  /// How many tests it has reported by name. Nothing if it cannot report them.
  std::optional<std::size_t> named_tests;
  std::vector<Difference> differences;

  /// It has run no test, as when the project does not build, so agreeing shows little.
  [[nodiscard]] bool is_empty() const { return named_tests == 0 && differences.empty(); }
  [[nodiscard]] bool agrees() const {
    return std::ranges::all_of(differences, &Difference::is_flaky);
  }
};

struct Verification {
  std::vector<CommandComparison> commands;
  /// Of assay's one run of them all.
  Duration duration{};

  [[nodiscard]] bool agrees() const {
    return std::ranges::all_of(commands, &CommandComparison::agrees);
  }
};

}  // namespace assay
