#include "base/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <csignal>

#include "base/files.hpp"

namespace assay {

Console::Console() {
  // A closed pipe is reported by `is_closed`. Children get the default handling back.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  m_writer = std::thread([this] { write_queued(); });
}

Console::~Console() {
  {
    const std::lock_guard lock(m_mutex);
    m_ending = true;
  }
  m_wake.notify_one();
  m_writer.join();
}

void Console::write(Stream stream, std::string_view text) {
  {
    const std::lock_guard lock(m_mutex);
    if (m_queue.empty() || m_queue.back().first != stream) {
      m_queue.emplace_back(stream, "");
    }
    m_queue.back().second += text;
  }
  m_wake.notify_one();
}

void Console::write_queued() {
  for (;;) {
    std::unique_lock lock(m_mutex);
    m_wake.wait(lock, [this] { return m_ending || !m_queue.empty(); });
    const auto pieces = std::exchange(m_queue, {});
    lock.unlock();
    if (pieces.empty()) {
      return;
    }
    for (const auto& [stream, text] : pieces) {
      if (!write_all(static_cast<int>(stream), text) && stream == Stream::output) {
        m_closed = true;
      }
    }
  }
}

bool is_terminal(Stream stream) {
  return isatty(static_cast<int>(stream)) != 0;
}

TerminalSize terminal_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
    return {};
  }
  return {size.ws_col, size.ws_row};
}

}  // namespace assay
