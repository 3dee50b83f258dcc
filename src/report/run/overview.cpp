#include "report/run/overview.hpp"

#include <algorithm>

namespace assay {
namespace {

constexpr std::size_t k_slowest_shown = 5;
constexpr Duration k_least_worth_naming = std::chrono::milliseconds(1);

}  // namespace

void Overview::add(const Node& node, const TestResult& result) {
  auto& [root, summary] = m_projects[node.root().id];
  root = &node.root();
  summary.add(result);
  summary.duration += result.duration;
  if (result.duration >= k_least_worth_naming) {
    const auto place = std::ranges::upper_bound(m_slowest, result.duration, std::greater(),
                                                [](const auto& each) { return each.first; });
    m_slowest.emplace(place, result.duration, &node);
    m_slowest.resize(std::min(m_slowest.size(), k_slowest_shown));
  }
}

std::string Overview::take_line(const Node& root) {
  const auto project = m_projects.extract(root.id);
  if (!project) {
    return "";
  }
  const Summary& summary = project.mapped().second;
  std::string label = m_style.paint(Colour::green, "PASS   ");
  if (summary.failed + summary.errored > 0) {
    label = m_style.paint(Colour::red, "FAIL   ");
  } else if (summary.skipped == summary.total()) {
    label = m_style.paint(Colour::yellow, "SKIP   ");
  }
  return fmt::format("{} {}  {}{}\n", label, m_style.paint(Colour::bold, title_of(root)),
                     totals_of(summary, m_style),
                     m_style.paint(Colour::dim, "  " + format_duration(summary.duration)));
}

std::string Overview::take_other_lines() {
  std::string lines;
  while (!m_projects.empty()) {
    lines += take_line(*m_projects.begin()->second.first);
  }
  return lines;
}

std::string Overview::slowest() const {
  std::string text = m_slowest.empty() ? "" : "\n" + m_style.paint(Colour::bold, "Slowest") + "\n";
  for (const auto& [duration, test] : m_slowest) {
    text += fmt::format("{:>7} {}\n", format_duration(duration), title_of(*test));
  }
  return text;
}

}  // namespace assay
