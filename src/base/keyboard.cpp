#include "base/keyboard.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>
#include <algorithm>

namespace assay {

Keyboard::Keyboard(std::function<void(char)> on_key)
    : m_before(std::make_unique<termios>()),
      m_flags(fcntl(STDIN_FILENO, F_GETFL)),
      m_input([on_key = std::move(on_key)](
                  std::string_view bytes) { std::ranges::for_each(bytes, on_key); },
              [] {}) {
  // Polling has made it non-blocking, and standard output and the shell share that.
  fcntl(STDIN_FILENO, F_SETFL, m_flags);
  tcgetattr(STDIN_FILENO, m_before.get());
  termios keys = *m_before;
  keys.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  keys.c_cc[VMIN] = 1;
  keys.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &keys);
}

Keyboard::~Keyboard() {
  tcsetattr(STDIN_FILENO, TCSANOW, m_before.get());
}

bool Keyboard::is_available() {
  const pid_t owner = tcgetpgrp(STDIN_FILENO);
  return isatty(STDIN_FILENO) != 0 && (owner < 0 || owner == getpgrp());
}

}  // namespace assay
