#include "report/tree/list_text.hpp"

#include <array>

#include "base/text/unicode.hpp"
#include "model/tree/id.hpp"

namespace assay {
namespace {

constexpr std::size_t k_description_columns = 60;

std::string history_as_text(const std::vector<HistoryEntry>& history, const Style& style) {
  constexpr std::array k_marks{"s", ".", "F", "E"};
  std::string text;
  for (const HistoryEntry& entry : history) {
    text += style.paint(colour_of(entry.verdict),
                        entry.flaky ? "~" : k_marks.at(static_cast<std::size_t>(entry.verdict)));
  }
  return text.empty() ? "" : "[" + text + "]";
}

}  // namespace

std::string node_as_text(const ListEntry& listed, const Style& style, bool with_id) {
  const auto& [node, status, history] = listed;
  std::string line(2 * depth_of(node.id), ' ');
  const auto add = [&](const std::string& part) { line.append(part.empty() ? "" : "  ") += part; };
  const std::string label = printable(node.label);
  line += node.kind == Kind::group ? style.paint(Colour::bold, label) : label;
  if (!node.description.empty()) {
    add(style.paint(Colour::dim,
                    "(" + fit_columns(printable(node.description), k_description_columns) + ")"));
  }
  if (!node.tags.empty()) {
    add(style.paint(Colour::dim, printable("#" + join(node.tags, " #"))));
  }
  if (status.verdict) {
    add(style.paint(status.stale ? Colour::dim : colour_of(*status.verdict),
                    fmt::format("{}{}", name_of(*status.verdict), status.stale ? " (stale)" : "")));
  }
  if (history) {
    add(history_as_text(*history, style));
  }
  if (node.location.line > 0) {
    add(style.paint(Colour::dim, style.place(node.location)));
  }
  if (with_id) {
    add(style.paint(Colour::dim, node.id));
  }
  return line += '\n';
}

std::string findings_as_text(const std::vector<DoctorLine>& findings, const Style& style) {
  constexpr std::array k_marks{std::pair{"ok     ", Colour::green},
                               std::pair{"-      ", Colour::dim},
                               std::pair{"problem", Colour::red}};
  std::string text;
  std::string_view topic;
  for (const DoctorLine& finding : findings) {
    if (std::exchange(topic, finding.topic) != finding.topic) {
      text += style.paint(Colour::bold, finding.topic) + "\n";
    }
    const auto& [mark, colour] = k_marks.at(static_cast<std::size_t>(finding.level));
    text += fmt::format("  {} {}\n", style.paint(colour, mark), printable(finding.text));
  }
  return text;
}

}  // namespace assay
