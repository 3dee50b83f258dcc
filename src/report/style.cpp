#include "report/style.hpp"

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

std::string program_in(const std::string& folder) {
  return folder == "." ? "assay" : "assay -C " + printable(shell_word(folder));
}

}  // namespace

std::string Style::paint(Colour colour, std::string_view text) const {
  return has_colour && !text.empty()
             ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text)
             : std::string(text);
}

std::string Style::path(std::string_view file) const {
  return join_path(folder, relative_path(file, current));
}

std::string Style::place(const Location& location) const {
  if (location.file.empty()) {
    return {};
  }
  const std::string file = printable(path(location.file));
  return location.line == 0 ? file : fmt::format("{}:{}", file, location.line);
}

std::string Style::command_line(std::string_view name, std::string_view id) const {
  return fmt::format("{} {} --id {}{}{}", program_in(folder), name, shell_word(id), options,
                     arguments);
}

std::string Style::rerun_line(const Strings& words) const {
  return fmt::format("{} {} {}{}{}", program_in(folder), command, shell_line(words), options,
                     arguments);
}

Colour colour_of(Verdict verdict) {
  if (is_bad(verdict)) {
    return Colour::red;
  }
  return verdict == Verdict::passed ? Colour::green : Colour::yellow;
}

std::string totals_of(const Summary& summary, const Style& style) {
  std::string text = style.paint(summary.passed > 0 ? Colour::green : Colour::dim,
                                 fmt::format("{} passed", summary.passed));
  if (summary.flaky > 0) {
    text += style.paint(Colour::yellow, fmt::format(" ({} flaky)", summary.flaky));
  }
  text += ", " + style.paint(summary.failed > 0 ? Colour::red : Colour::dim,
                             fmt::format("{} failed", summary.failed));
  if (summary.errored > 0) {
    text += ", " + style.paint(Colour::red, fmt::format("{} errored", summary.errored));
  }
  if (summary.quarantined > 0) {
    text += ", " + style.paint(Colour::yellow, fmt::format("{} quarantined", summary.quarantined));
  }
  if (summary.skipped > 0) {
    text += ", " + style.paint(Colour::yellow, fmt::format("{} skipped", summary.skipped));
  }
  return text;
}

std::string title_of(const Node& node) {
  return printable(join(node.path(), " > "));
}

}  // namespace assay
