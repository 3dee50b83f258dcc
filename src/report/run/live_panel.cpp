#include "report/run/live_panel.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text/unicode.hpp"

namespace assay {
namespace {

constexpr std::size_t k_max_activities = 8;

}  // namespace

void LivePanel::begin(const Node& node, std::string_view step, Clock::time_point now) {
  m_busy[&node] = {std::string(step), now};
}

std::string LivePanel::erase() {
  const std::size_t lines = std::exchange(m_lines_shown, 0);
  return lines == 0 ? "" : fmt::format("\r\x1b[{}A\x1b[J", lines);
}

std::string LivePanel::draw(std::string_view headline, Clock::time_point now, TerminalSize size) {
  std::unordered_set<const Node*> parents;
  for (const auto& [node, activity] : m_busy) {
    parents.insert(node->parent);
  }
  Nodes shown;
  for (const auto& [node, activity] : m_busy) {
    if (!parents.contains(node)) {
      shown.push_back(node);
    }
  }
  std::ranges::sort(shown, {}, [&](const Node* node) { return m_busy.at(node).since; });
  const std::size_t room = std::min(k_max_activities, std::max<std::size_t>(size.rows, 4) - 4);
  const std::size_t hidden = shown.size() - std::min(shown.size(), room);
  shown.resize(shown.size() - hidden);

  std::string text = "\n";
  m_lines_shown = 1;
  const auto add = [&](Colour colour, std::string_view line) {
    text += m_style.paint(colour, fit_columns(line, size.columns - 1)) + "\n";
    ++m_lines_shown;
  };
  add(Colour::bold, headline);
  for (const Node* node : shown) {
    const auto& [step, since] = m_busy.at(node);
    const bool is_slow = step.empty() && now - since >= k_slow;
    const std::string_view running = is_slow ? "SLOW" : "running";
    add(is_slow ? Colour::yellow : Colour::dim,
        fmt::format("{:>7} {} {}", format_duration(now - since), step.empty() ? running : step,
                    title_of(*node)));
  }
  if (hidden > 0) {
    add(Colour::dim, fmt::format("        and {} more", hidden));
  }
  return text;
}

}  // namespace assay
