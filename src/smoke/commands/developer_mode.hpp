#pragma once

#include <set>

#include "base/fs/directory_watcher.hpp"
#include "smoke/commands/package.hpp"
#include "smoke/runner/live_sandbox.hpp"

namespace assay {

/// Keeps an unpacked extension active in a realm, and loads and smokes each new build of it.
class DeveloperMode {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;

    /// Whole lines, each with the extension's id ahead of it.
    virtual void on_log(std::string_view lines) = 0;
    virtual void on_notice(std::string_view message) = 0;
    virtual void on_problem(std::string_view message) = 0;
    /// Of the activation, of a call that the author has asked for, or of the end of the realm.
    virtual void on_record(const SmokeRecord& record) = 0;
    virtual void on_smoked(const SmokeReport& report) = 0;
    /// A `PageEvent` of runtime/smoke/protocol.d.ts.
    virtual void on_page_event(const Json& event) = 0;
  };

  DeveloperMode(smoke::Subject subject, Listener& listener);

  /// Until `quit`.
  Task<> run();

  // Each takes its turn.
  void reload() { m_orders.put({Order::Kind::reload}); }
  void approve() { m_orders.put({Order::Kind::approve}); }
  /// `value` is JSON, or empty.
  void invoke(std::string hook, std::string value);
  /// `order` is a `PanelOrder`, as JSON. Only a call that does not pass gives a record.
  void hear_panel(std::string order) {
    m_orders.put({Order::Kind::panel, "panel", std::move(order)});
  }
  void quit() { m_orders.close(); }
  /// Without waiting for the extension.
  void abort();

 private:
  struct Order {
    enum class Kind : std::uint8_t { change, reload, approve, invoke, panel };

    Kind kind;
    std::string hook;
    std::string value;
  };

  Task<> obey(Order order);
  Task<> call(Order order);
  Task<> load();
  Task<> unload();
  Task<> smoke(std::shared_ptr<Cancellation> cancellation);
  void grant(const smoke::Inspection& inspection);
  /// Gives a hash of the files' contents.
  Hash follow_files();
  void take_event(const std::string& path);

  /// Only the live one shows values. The other is as `assay smoke` would have it.
  smoke::Subject m_subject;
  smoke::Subject m_live_subject;
  Listener& m_listener;
  Mailbox<Order> m_orders;
  DirectoryWatcher m_watch;
  Strings m_files;
  /// While the package is refused, an edit to any of these may mend it.
  Strings m_suspect_files;
  Hash m_loaded = k_no_hash;
  std::optional<Ticker> m_quiet;
  std::unique_ptr<smoke::LiveSandbox> m_sandbox;
  std::string m_id;
  std::string m_kept = "null";
  /// Those that the manifest asks for, and that are not granted.
  Strings m_unapproved;
  std::shared_ptr<Cancellation> m_smoke_stop = std::make_shared<Cancellation>();
  TaskGroup m_smoking;
  bool m_is_aborted = false;
};

}  // namespace assay
