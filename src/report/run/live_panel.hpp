#pragma once

#include <string>
#include <unordered_map>

#include "base/terminal/console.hpp"
#include "model/run/run_observer.hpp"
#include "report/style.hpp"

namespace assay {

/// The lines at the foot of a terminal that show what is running, longest first.
class LivePanel {
 public:
  /// A test that has run this long is marked as slow.
  static constexpr Duration k_slow = std::chrono::seconds(5);

  explicit LivePanel(const Style& style) : m_style(style) {}

  void begin(const Node& node, std::string_view step, Clock::time_point now);
  /// Changes the step of one that has begun.
  void describe(const Node& node, std::string step) { m_busy.at(&node).step = std::move(step); }
  void end(const Node& node) { m_busy.erase(&node); }

  /// The codes that remove the panel from the screen.
  std::string erase();
  /// Never wraps or scrolls off the screen, so that `erase` can undo it.
  std::string draw(std::string_view headline, Clock::time_point now, TerminalSize size);

 private:
  struct Activity {
    std::string step;
    Clock::time_point since;
  };

  const Style& m_style;
  std::unordered_map<const Node*, Activity> m_busy;
  std::size_t m_lines_shown = 0;
};

}  // namespace assay
