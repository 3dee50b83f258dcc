#include "base/terminal/keyboard.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace assay {
namespace {

constexpr std::chrono::milliseconds k_foreground_interval{100};

termios usual_mode{};
std::atomic<bool> is_mode_changed = false;

void restore_mode() {
  // A shell that has taken the terminal back has set its own mode.
  if (is_mode_changed.exchange(false) && Keyboard::is_available()) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
  }
}

}  // namespace

Keyboard::Keyboard(std::function<void(char)> on_key)
    : m_on_key(std::move(on_key)),
      m_suspension([this] { release(); }, [this] { await_foreground(); }) {
  static_cast<void>(std::at_quick_exit(restore_mode));
  take();
}

Keyboard::~Keyboard() {
  release();
}

void Keyboard::take() {
  if (m_input || !is_available()) {
    return;
  }
  const int flags = fcntl(STDIN_FILENO, F_GETFL);
  m_input.emplace([this](std::string_view bytes) { std::ranges::for_each(bytes, m_on_key); },
                  [] {});
  // Polling has made it non-blocking, and standard output and the shell share that.
  fcntl(STDIN_FILENO, F_SETFL, flags);
  tcgetattr(STDIN_FILENO, &usual_mode);
  is_mode_changed = true;
  termios keys = usual_mode;
  keys.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  keys.c_cc[VMIN] = 1;
  keys.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &keys);
}

void Keyboard::release() {
  m_foreground_check.reset();
  m_input.reset();
  restore_mode();
}

void Keyboard::await_foreground() {
  take();
  if (!m_input) {
    m_foreground_check.emplace(k_foreground_interval, [this] { take(); });
  }
}

bool Keyboard::is_available() {
  const pid_t owner = tcgetpgrp(STDIN_FILENO);
  return isatty(STDIN_FILENO) != 0 && (owner < 0 || owner == getpgrp());
}

}  // namespace assay
