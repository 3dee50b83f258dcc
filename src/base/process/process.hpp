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

/// A child and all that it starts, held by a reaper (see reaper.hpp).
///
/// The child has its own process group, default signal handling, no terminal and only
/// descriptors 0 to 2, with nothing to read. Its output is always drained.
class Process {
 public:
  static Result<std::unique_ptr<Process>> start(const Command& command, OutputSinks sinks);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits for the child itself. All of its output has then been delivered, and no more will be.
  Task<Result<Exit>> wait();
  /// Ends whatever the child left running, and describes it.
  Task<Strings> finish();

  /// Asks the child's process group to end, and kills everything a moment later.
  void stop();
  /// As `stop`, with the signal on which the Go and Java runtimes print their stacks.
  void stop_with_stacks();

  /// Gets the id of a held child.
  std::function<void(int)> on_held;

 private:
  class Reader;

  explicit Process(const Command& command);
  void take_message(std::string_view line);
  void settle(Result<Exit> exit);

  std::string m_program;
  char m_stop_request;
  uv_process_s* m_reaper = nullptr;
  std::unique_ptr<Reader> m_socket;
  std::unique_ptr<ReaperLink> m_link;
  std::unique_ptr<Reader> m_output;
  std::unique_ptr<Reader> m_errors;
  Result<Exit> m_exit;
  Strings m_strays;
  Latch m_exited;
  Latch m_reaped;
};

}  // namespace assay
