#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/async/loop.hpp"
#include "base/process/command.hpp"
#include "base/result.hpp"

struct uv_process_s;

namespace assay {

class ReaperLink;

/// A child and all that it starts, held by a reaper (see linux/reaper.hpp).
///
/// The child is alone in a process group, and has default signal handling, no terminal and only
/// descriptors 0 to 2, with nothing to read. Its output is always drained.
class Process {
 public:
  static Result<std::unique_ptr<Process>> start(const Command& command, OutputSinks sinks);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits for the child itself. All of its output has then been delivered, and no more will be.
  Task<Result<Exit>> wait();
  /// The same, and then ends whatever it left running. `cancellation` stops it.
  Task<Result<Exit>> run_until(Cancellation& cancellation);
  /// Ends whatever the child left running, and describes it.
  Task<Strings> finish();

  /// Asks the child's process group to end, and kills everything a moment later.
  void stop();
  /// As `stop`, with the signal on which the Go and Java runtimes print their stacks.
  void stop_with_stacks();
  /// Sends the child alone a signal such as "SIGINT", and kills everything after `grace`.
  void stop_by_signal(std::string_view name, Duration grace);

  /// Whether a fork could be given all that this command asks for.
  static bool can_be_forked(const Command& command);
  /// Whether it has exited and can be run again: it waits before `main`, or its reaper `restarts`.
  [[nodiscard]] bool can_fork() const { return m_can_fork; }
  /// It was started with a fork library, but has run as a plain process.
  [[nodiscard]] bool has_declined_forks() const { return m_replies && !m_has_forked; }
  /// Runs its program anew, with as many arguments as before. `wait` is then about that run.
  void fork(const Strings& arguments, ByteSink output);

  /// Gets the id of a held child.
  std::function<void(int)> on_held;

 private:
  class Reader;

  explicit Process(const Command& command);
  void take_message(std::string_view line);
  void take_reply(std::string_view line);
  void settle_last(Result<Exit> exit);
  void settle(Result<Exit> exit);

  std::string m_program;
  char m_stop_request;
  bool m_awaits_output;
  uv_process_s* m_reaper = nullptr;
  std::unique_ptr<Reader> m_socket;
  std::unique_ptr<ReaperLink> m_link;
  std::unique_ptr<Reader> m_output;
  std::unique_ptr<Reader> m_errors;
  std::unique_ptr<Reader> m_replies;
  bool m_has_forked = false;
  bool m_can_fork = false;
  bool m_is_stopped = false;
  /// As the reaper has told it.
  std::optional<Exit> m_own_exit;
  Result<Exit> m_exit;
  Strings m_strays;
  Latch m_exited;
  Latch m_reaped;
};

}  // namespace assay
