#include "cli/terminal_debugger.hpp"

#include "base/terminal/foreground.hpp"

namespace assay::cli {

void TerminalDebugger::on_debuggable(const Node& /*group*/, const DebugTarget& target) {
  if (target.client.empty()) {
    return;
  }
  m_clients.put(target.client);
  if (!std::exchange(m_has_begun, true)) {
    m_attaching.start(attach_each());
  }
}

Task<> TerminalDebugger::attach_each() {
  for (;;) {
    const std::optional<Strings> client = co_await m_clients.take();
    if (!client) {
      break;
    }
    const Workspace& workspace = m_invocation.workspace;
    const Command command{*client, workspace.root(), workspace.environment()};
    if (const auto exit = co_await run_in_foreground(command); !exit) {
      m_invocation.warn(
          fmt::format("{}. Install it and attach from another terminal, or press Ctrl-C",
                      exit.error().message));
    }
  }
}

Task<> TerminalDebugger::finish() {
  m_clients.close();
  co_await m_attaching.join();
}

}  // namespace assay::cli
