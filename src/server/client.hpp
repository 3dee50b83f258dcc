#pragma once

#include <map>

#include "server/endpoint.hpp"

namespace assay::server {

enum class Severity : std::uint8_t { error = 1, warning = 2, info = 3 };

/// The editor, as far as it has said what it can do.
class Client {
 public:
  /// Shows a piece of work in the editor for as long as it lives.
  class Progress {
   public:
    /// Without a token, it shows nothing.
    Progress(Client& client, std::string token, std::string_view title, Cancellation& cancellation);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void report(std::string_view message) const;

   private:
    void send(std::string_view kind, JsonObject value) const;

    Client& m_client;
    std::string m_token;
  };

  explicit Client(Endpoint& endpoint) : m_endpoint(endpoint) {}

  void initialize(const Json& params);
  /// Takes the settings that a client sends because it cannot be asked for them.
  void take_settings(const Json& settings);

  /// Otherwise, nothing of the workspace may be run.
  [[nodiscard]] bool is_trusted() const { return m_is_trusted; }
  /// The `assay` section of a folder's settings.
  Task<Json> settings_of(std::string folder_uri, Cancellation& cancellation);

  void notify(std::string_view method, const JsonObject& params) {
    m_endpoint.notify(method, params);
  }
  void show(Severity severity, std::string_view message);
  void log(Severity severity, std::string_view message);
  void refresh_lenses();
  /// Whether the user presses a message's one button.
  Task<bool> ask(Severity severity, std::string message, std::string action,
                 Cancellation& cancellation);
  /// Opens a file, if the client can.
  Task<> reveal(std::string uri, Cancellation& cancellation, int line = 0);
  /// Opens a page in the browser, or else shows its address.
  Task<> browse(std::string address, Cancellation& cancellation);
  [[nodiscard]] bool takes_versioned_edits() const {
    return m_capabilities["workspace"]["workspaceEdit"]["documentChanges"].is_true();
  }

  /// A token for `Progress`, as JSON; empty if the client shows none.
  Task<std::string> new_progress_token(Cancellation& cancellation);
  void cancel_progress(const Json& token);

  /// Keeps what lets a process go on, until the client's debugger has attached to it.
  void hold(int process, std::function<void()> release) { m_held[process] = std::move(release); }
  void release(int process);

 private:
  Endpoint& m_endpoint;
  Json m_capabilities;
  Json m_settings;
  bool m_is_trusted = true;
  int m_tokens = 0;
  std::map<std::string, Cancellation*> m_in_progress;
  std::map<int, std::function<void()>> m_held;
};

}  // namespace assay::server
