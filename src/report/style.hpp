#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/run/run_observer.hpp"
#include "model/tree/node.hpp"

namespace assay {

enum class Colour : std::uint8_t { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

/// How text for people looks. Whatever it is given, its output cannot drive a terminal.
struct Style {
  bool has_colour = false;
  /// The workspace as the user named it, which makes shown paths work from where they are.
  std::string folder = ".";
  /// Where they are within it, if they named none.
  std::string current = ".";
  /// The command that repeats the run.
  std::string_view command = "run";
  /// What that needs besides a selection, as shell text: options, and then `--` with its arguments.
  std::string options;
  std::string arguments;
  std::optional<int> seed;
  /// As the user wrote it, if it would select the same tests again.
  Strings selection;

  /// `text` must already be printable.
  [[nodiscard]] std::string paint(Colour colour, std::string_view text) const;
  /// A path of the workspace, as the user would type it.
  [[nodiscard]] std::string path(std::string_view file) const;
  /// `file:line`; empty if there is no file.
  [[nodiscard]] std::string place(const Location& location) const;
  /// What to type to give a command one node.
  [[nodiscard]] std::string command_line(std::string_view name, std::string_view id) const;
  /// What to type to repeat the run with these words for a selection.
  [[nodiscard]] std::string rerun_line(const Strings& words) const;
};

Colour colour_of(Verdict verdict);
/// "3 passed, 1 failed".
std::string totals_of(const Summary& summary, const Style& style = {});

/// The labels from the root down.
std::string title_of(const Node& node);

}  // namespace assay
