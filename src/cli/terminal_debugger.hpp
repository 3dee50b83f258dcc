#pragma once

#include "base/async/loop.hpp"
#include "base/async/mailbox.hpp"
#include "cli/commands.hpp"

namespace assay::cli {

/// Gives the terminal to the debugger of each test process in turn.
class TerminalDebugger final : public RunObserver {
 public:
  explicit TerminalDebugger(const Invocation& invocation) : m_invocation(invocation) {}

  void on_debuggable(const Node& group, const DebugTarget& target) override;
  /// Waits for the user to quit the last one.
  Task<> finish();

 private:
  Task<> attach_each();

  const Invocation& m_invocation;
  Mailbox<Strings> m_clients;
  TaskGroup m_attaching;
  bool m_has_begun = false;
};

}  // namespace assay::cli
