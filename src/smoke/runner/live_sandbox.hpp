#pragma once

#include "smoke/runner/harness.hpp"

namespace assay::smoke {

/// An extension that stays active, with its timers running in real time.
class LiveSandbox {
 public:
  /// `on_loss` hears why it has ended, if that was not in a call.
  LiveSandbox(const Subject& subject, Harness::Callbacks callbacks,
              std::function<void(const SmokeRecord&)> on_loss)
      : m_subject(subject),
        m_harness(subject, std::move(callbacks)),
        m_on_loss(std::move(on_loss)) {}

  /// Starts the process, and runs none of the extension.
  Task<Result<Inspection>> open();
  /// `kept` is what the last `close` gave.
  Task<Result<SmokeRecord>> activate(std::string kept);
  /// `value` is JSON, or empty.
  Task<Result<SmokeRecord>> invoke(std::string hook, std::string value);
  /// `order` is a `PanelOrder`, as JSON.
  Task<Result<SmokeRecord>> hear_panel(std::string order);
  /// Deactivates it, and gives what its host keeps. To be awaited before it goes.
  Task<std::optional<std::string>> close();
  /// Ends it at once.
  void stop();

  [[nodiscard]] const Strings& inspected_files() const { return m_harness.inspected_files(); }
  [[nodiscard]] bool is_active() const { return m_is_active && m_session->is_alive(); }

 private:
  Task<> listen();
  Task<std::optional<Json>> await_answer(Duration limit);
  Task<Result<SmokeRecord>> await_record(Duration limit);

  const Subject& m_subject;
  Harness m_harness;
  std::function<void(const SmokeRecord&)> m_on_loss;
  std::shared_ptr<Session> m_session;
  Mailbox<Json> m_answers;
  TaskGroup m_listening;
  bool m_is_active = false;
  bool m_is_asking = false;
};

}  // namespace assay::smoke
