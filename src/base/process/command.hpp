#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay {

/// A program to start. No shell is involved.
struct Command {
  Strings arguments;
  std::string folder;
  Environment environment;
  /// Paths to remove after it, if assay is killed while it runs.
  Strings leftovers;
  /// It stays at its first instruction until a debugger has attached.
  bool is_held = false;
  /// It is stopped as by Ctrl-C, on which it saves its work.
  bool takes_interrupt = false;
  /// The same, and it may then take half a minute to undo what it has set up.
  bool tears_down = false;
  /// For a build tool: its exit is to tell whether it has left a process, which takes a moment.
  bool looks_for_leftovers = false;
  /// Its exit counts only once the processes that it has left have closed its output too.
  bool awaits_output = false;
  /// It may start a compiler's server, which is left running if it exits by itself.
  bool may_leave_server = false;
  /// It may only use these of assay's processors, counted from 0. Empty is all of them.
  std::vector<int> processors;
  /// From `fork_library_for`. With it, the process may be able to `fork` once it has exited.
  std::string fork_library;
  /// The same for any program: its reaper stays, and starts it anew.
  bool restarts = false;
};

using ByteSink = std::function<void(std::string_view)>;

struct OutputSinks {
  ByteSink output;
  /// Without this, standard error shares one pipe with standard output, which keeps their order.
  ByteSink errors;
};

struct Exit {
  int code = 0;
  /// The signal that ended the process, or 0.
  int signal = 0;
  /// Something that it had started was still running, and has been ended.
  bool left_processes = false;

  static Exit of_shell_code(int code);

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
  /// As a shell gives it in `$?`.
  [[nodiscard]] int shell_code() const;
  /// From outside, with no chance to object.
  [[nodiscard]] bool was_killed() const;
  /// "exited with code 3", "was killed by SIGSEGV (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

/// A finished tool.
struct Captured {
  Result<Exit> exit;
  std::string output;
  std::string errors;

  [[nodiscard]] bool ok() const { return exit && exit->ok(); }
  /// How it ended, after the name of what was run.
  [[nodiscard]] std::string failure(std::string_view what) const {
    return exit ? fmt::format("{} {}", what, exit->describe()) : exit.error().message;
  }
};

}  // namespace assay
