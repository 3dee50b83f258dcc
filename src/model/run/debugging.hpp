#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/text/text.hpp"

namespace assay {

struct Debugging {
  /// On 127.0.0.1, for a debugger that is reached by one. Zero is any.
  std::optional<int> port;
  /// Hold even those tests that could run before a debugger has attached.
  bool wait = false;
  /// The client attaches a debugger itself, so its user needs no advice on that. It says when the
  /// debugger is ready, through `DebugTarget::release`.
  bool client_attaches = false;
  /// The workspace as the debugger's user names it, which may be through a link.
  std::string named_root;
};

/// A test process that a debugger can now attach to.
struct DebugTarget {
  /// The arguments of the Debug Adapter Protocol's `attach`, with VS Code's `type`, as JSON.
  std::string configuration;
  /// The port on 127.0.0.1 of a debug adapter that already holds the process, or 0.
  int adapter_port = 0;
  /// The command that attaches from a terminal, if there is one.
  Strings client;
  /// The process, if it waits to be let go rather than for the debugger itself, and what does that.
  int held_process = 0;
  std::function<void()> release;
};

}  // namespace assay
