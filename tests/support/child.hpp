// Starts programs for tests, without assay's own supervisor, which would hide what a test looks
// for.
#pragma once

#include <sys/types.h>
#include <cstdint>
#include <string>

#include "base/fs/files.hpp"
#include "base/process/command.hpp"

namespace assay::test {

struct Finished {
  /// The exit code, or 128 plus the signal.
  int code = 0;
  std::string output;
  std::string errors;
  long peak_kilobytes = 0;
};

class Child {
 public:
  enum class Output : std::uint8_t { pipe, terminal };

  explicit Child(const Command& command, Output output = Output::pipe);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number) const;
  /// Reads standard output until it holds `text`, and gives all of it so far.
  std::string await_output(std::string_view text);
  /// The next bytes of standard output, which `await_output` and `wait` then lack. Empty at its
  /// end.
  std::string take_output();
  void close_output() { m_output = Descriptor(); }
  /// To standard input, which is the terminal if the output is.
  void write(std::string_view text) const { write_all(m_input.get(), text); }
  void close_input() { m_input = Descriptor(); }
  [[nodiscard]] pid_t pid() const { return m_pid; }
  Finished wait();

 private:
  bool read_more();

  pid_t m_pid = 0;
  Descriptor m_input;
  Descriptor m_output;
  Descriptor m_errors;
  std::string m_text;
};

/// Waits on the kernel's events for a file to appear.
void await_file(const std::string& path);
/// Waits for any process to end. False if it is still there after ten seconds.
bool await_end(pid_t pid);

}  // namespace assay::test
