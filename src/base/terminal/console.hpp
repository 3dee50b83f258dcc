#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

struct uv_async_s;

namespace assay {

enum class Stream : std::uint8_t { output = 1, errors = 2 };

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

/// Standard output and standard error, written in order by a thread of their own. A slow reader
/// would otherwise stall the loop, and with it the tests, into timeouts.
class Console {
 public:
  /// While it lives, a function is called from the loop once standard output has closed.
  class ClosureWatch {
   public:
    ClosureWatch(Console& console, std::function<void()> on_closed);
    ClosureWatch(const ClosureWatch&) = delete;
    ClosureWatch& operator=(const ClosureWatch&) = delete;
    ~ClosureWatch();

   private:
    Console& m_console;
    std::function<void()> m_on_closed;
    uv_async_s* m_alarm;
  };

  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  /// Waits until everything is written. If output was lost although its reader is still there, as
  /// on a full disk, it ends the process with an error: the exit code must not vouch for it.
  ~Console();

  void write(Stream stream, std::string_view text);
  /// Whether standard output has stopped taking text, as a pipe does when its reader ends.
  [[nodiscard]] bool is_closed() const { return m_closed; }

 private:
  void write_queued();

  std::mutex m_mutex;
  std::condition_variable m_wake;
  std::vector<std::pair<Stream, std::string>> m_queue;
  std::vector<uv_async_s*> m_alarms;
  bool m_ending = false;
  std::atomic<bool> m_closed = false;
  int m_output_error = 0;
  std::thread m_writer;
};

bool is_terminal(Stream stream);
TerminalSize terminal_size();

}  // namespace assay
