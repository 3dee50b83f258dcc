#pragma once

#include <functional>
#include <memory>

#include "base/standard_input.hpp"

struct termios;

namespace assay {

/// Delivers keys as they are pressed, unechoed, for as long as it lives. Ctrl-C stays a signal.
class Keyboard {
 public:
  explicit Keyboard(std::function<void(char)> on_key);
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// Whether standard input is a terminal that this process may read without being stopped.
  static bool is_available();

 private:
  std::unique_ptr<termios> m_before;
  int m_flags;
  StandardInput m_input;
};

}  // namespace assay
