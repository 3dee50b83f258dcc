#include "server/server.hpp"

#include "base/fs/files.hpp"
#include "base/linux/allocator.hpp"
#include "base/terminal/standard_input.hpp"
#include "server/requests.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

/// A client's children may hold its pipe open after it has died.
constexpr Duration k_client_check_interval = std::chrono::seconds(2);

class Server {
 public:
  Server(Console& console, std::string folder)
      : m_default_folder(std::move(folder)),
        m_endpoint([&console](std::string_view bytes) { console.write(Stream::output, bytes); },
                   {std::bind_front(&Server::take_request, this),
                    std::bind_front(&Server::take_notification, this)}) {}

  Task<> run() {
    const auto end = [this] { m_ended.open(); };
    const InterruptWatch signals(end);
    std::optional<StandardInput> input;
    input.emplace([this](std::string_view bytes) { m_endpoint.feed(bytes); }, end);
    co_await m_ended.wait();
    input.reset();
    co_await m_endpoint.drain();
    co_await m_editor.close_folders();
  }

  [[nodiscard]] bool was_shut_down() const { return m_stage == Stage::shut_down; }

 private:
  enum class Stage : std::uint8_t { waiting, serving, shut_down };

  Task<Reply> take_request(std::string method, Json params, Cancellation& cancellation) {
    if (m_stage == Stage::waiting) {
      co_return method == "initialize" ? Reply(initialize(params))
                                       : refuse(Code::not_initialized, "send initialize first");
    }
    if (m_stage == Stage::shut_down || method == "initialize") {
      co_return refuse(Code::invalid_request, m_stage == Stage::serving
                                                  ? "initialize was sent before"
                                                  : "the server has been shut down");
    }
    if (method == "shutdown") {
      m_stage = Stage::shut_down;
      co_await m_editor.close_folders();
      co_return "null";
    }
    const Request request{m_client, m_editor, params, cancellation};
    co_return co_await serve_request(method, request);
  }

  std::string initialize(const Json& params) {
    m_stage = Stage::serving;
    m_client.initialize(params);
    for (const Json& folder : params["workspaceFolders"].items()) {
      m_editor.add_folder(folder["uri"].text());
    }
    if (params["workspaceFolders"].is_null()) {
      m_editor.add_folder(params["rootUri"].is_text()
                              ? params["rootUri"].text()
                              : uri_of_path(real_path(m_default_folder).value_or("")));
    }
    // In a container, the client's id may mean nothing.
    if (const int process = params["processId"].integer(); is_running(process)) {
      m_client_check.emplace(k_client_check_interval, [this, process] {
        if (!is_running(process)) {
          m_ended.open();
        }
      });
    }
    return JsonObject()
        .object("capabilities", capabilities(params["initializationOptions"]))
        .object("serverInfo", JsonObject().text("name", "assay").text("version", ASSAY_VERSION))
        .json();
  }

  void take_notification(const std::string& method, const Json& params) {
    if (method == "exit") {
      m_ended.open();
    }
    if (m_stage != Stage::serving) {
      return;
    }
    const std::string uri = params["textDocument"]["uri"].text();
    if (const Json version = params["textDocument"]["version"]; version.exists()) {
      m_editor.note_version(uri, version);
    }
    if (method == "textDocument/didOpen" && params["textDocument"]["text"].is_text()) {
      m_editor.open(uri, params["textDocument"]["text"].text());
    } else if (method == "textDocument/didChange") {
      m_editor.change(uri, params["contentChanges"]);
    } else if (method == "textDocument/didClose") {
      m_editor.close(uri);
    } else if (is_one_of(method, {"textDocument/didSave", "workspace/didChangeWatchedFiles"})) {
      for (const auto& [path, folder] : m_editor.folders()) {
        folder->note_change();
      }
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : params["event"]["removed"].items()) {
        m_editor.remove_folder(folder["uri"].text());
      }
      for (const Json& folder : params["event"]["added"].items()) {
        m_editor.add_folder(folder["uri"].text());
      }
    } else if (method == "workspace/didChangeConfiguration") {
      m_client.take_settings(params["settings"]);
    } else if (method == "window/workDoneProgress/cancel") {
      m_client.cancel_progress(params["token"]);
    } else if (method == "assay/release") {
      m_client.release(params["process"].integer());
    }
  }

  std::string m_default_folder;
  Endpoint m_endpoint;
  Client m_client{m_endpoint};
  EditorState m_editor{m_client};
  Stage m_stage = Stage::waiting;
  std::optional<Ticker> m_client_check;
  Latch m_ended;
};

}  // namespace

bool serve(Console& console, const std::string& folder) {
  keep_freed_memory();
  Server server(console, folder);
  run_loop(server.run());
  return server.was_shut_down();
}

}  // namespace assay::server
