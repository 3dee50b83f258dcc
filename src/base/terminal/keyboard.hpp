#pragma once

#include <functional>
#include <optional>

#include "base/process/suspension.hpp"
#include "base/terminal/standard_input.hpp"

namespace assay {

/// Delivers keys as they are pressed, unechoed, for as long as it lives. Ctrl-C stays a signal.
/// The terminal is as it was before while assay is suspended or in the background.
class Keyboard {
 public:
  explicit Keyboard(std::function<void(char)> on_key);
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// Whether standard input is a terminal that this process may read without being stopped.
  static bool is_available();

 private:
  void take();
  void release();
  void await_foreground();

  std::function<void(char)> m_on_key;
  std::optional<StandardInput> m_input;
  /// No signal tells a running job that it has been brought to the foreground.
  std::optional<Ticker> m_foreground_check;
  SuspensionWatch m_suspension;
};

}  // namespace assay
