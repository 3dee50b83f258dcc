#include "base/terminal/console.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/async/uv_handle.hpp"
#include "base/fs/files.hpp"
#include "base/process/abrupt_end.hpp"

namespace assay {
namespace {

/// Otherwise the next file to be opened would take the place of one that is closed.
void fill_standard_descriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) < 0) {
      open("/dev/null", O_RDWR);
    }
  }
}

/// A pipe, a socket or a terminal has nobody at its other end.
bool means_reader_has_gone(int error) {
  return error == EPIPE || error == ECONNRESET ||
         (error == EIO && lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0);
}

}  // namespace

Console::Console() {
  fill_standard_descriptors();
  // A closed pipe, or a file at its size limit, then fails the write instead of ending the process.
  // Children get the default handling back.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  m_writer = std::thread([this] { write_queued(); });
}

Console::~Console() {
  {
    const std::lock_guard lock(m_mutex);
    m_ending = true;
  }
  m_wake.notify_one();
  m_writer.join();
  if (m_closed && !means_reader_has_gone(m_output_error)) {
    end_with_error("cannot write to standard output: " +
                   std::generic_category().message(m_output_error));
  }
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
      if (stream == Stream::errors) {
        write_all(STDERR_FILENO, text);
      } else if (!m_closed && !write_all(STDOUT_FILENO, text)) {
        m_output_error = errno;
        const std::lock_guard alarms(m_mutex);
        m_closed = true;
        std::ranges::for_each(m_alarms, uv_async_send);
      }
    }
  }
}

Console::ClosureWatch::ClosureWatch(Console& console, std::function<void()> on_closed)
    : m_console(console), m_on_closed(std::move(on_closed)), m_alarm(new uv_async_t) {
  uv_async_init(main_loop(), m_alarm,
                [](uv_async_t* alarm) { static_cast<ClosureWatch*>(alarm->data)->m_on_closed(); });
  m_alarm->data = this;
  const std::lock_guard lock(console.m_mutex);
  console.m_alarms.push_back(m_alarm);
  if (console.m_closed) {
    uv_async_send(m_alarm);
  }
}

Console::ClosureWatch::~ClosureWatch() {
  const std::lock_guard lock(m_console.m_mutex);
  std::erase(m_console.m_alarms, m_alarm);
  close_and_delete(m_alarm);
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
