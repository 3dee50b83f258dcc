#include "server/client.hpp"

#include "server/text_document.hpp"

namespace assay::server {
namespace {

JsonObject message_of(Severity severity, std::string_view message) {
  return JsonObject().number("type", static_cast<int>(severity)).text("message", message);
}

}  // namespace

void Client::initialize(const Json& params) {
  m_capabilities = params["capabilities"];
  m_settings = params["initializationOptions"]["settings"];
  m_is_trusted = !params["initializationOptions"]["trusted"].is_false();
}

void Client::take_settings(const Json& settings) {
  if (settings["assay"].is_object()) {
    m_settings = settings["assay"];
  }
}

Task<Json> Client::settings_of(std::string folder_uri, Cancellation& cancellation) {
  if (m_capabilities["workspace"]["configuration"].is_true()) {
    JsonObject params;
    params.raw(
        "items",
        JsonArray().add(JsonObject().text("scopeUri", folder_uri).text("section", "assay")).json());
    const Json answer = co_await m_endpoint.ask("workspace/configuration", params, cancellation);
    if (const auto sections = answer.items(); !sections.empty() && sections.front().is_object()) {
      co_return sections.front();
    }
  }
  co_return m_settings;
}

void Client::show(Severity severity, std::string_view message) {
  notify("window/showMessage", message_of(severity, message));
}

void Client::log(Severity severity, std::string_view message) {
  notify("window/logMessage", message_of(severity, message));
}

void Client::refresh_lenses() {
  if (m_capabilities["workspace"]["codeLens"]["refreshSupport"].is_true()) {
    m_endpoint.suggest("workspace/codeLens/refresh");
  }
}

Task<bool> Client::ask(Severity severity, std::string message, std::string action,
                       Cancellation& cancellation) {
  JsonObject params = message_of(severity, message);
  params.raw("actions", JsonArray().add(JsonObject().text("title", action)).json());
  const Json answer = co_await m_endpoint.ask("window/showMessageRequest", params, cancellation);
  co_return answer["title"].text() == action;
}

Task<> Client::reveal(std::string uri, Cancellation& cancellation, int line) {
  if (m_capabilities["window"]["showDocument"]["support"].is_true()) {
    JsonObject params;
    params.text("uri", uri).flag("takeFocus", true);
    if (line > 0) {
      params.object("selection", range_on(line, 0, 0));
    }
    co_await m_endpoint.ask("window/showDocument", params, cancellation);
  }
}

Task<> Client::browse(std::string address, Cancellation& cancellation) {
  Json answer;
  if (m_capabilities["window"]["showDocument"]["support"].is_true()) {
    JsonObject params;
    params.text("uri", address).flag("external", true);
    answer = co_await m_endpoint.ask("window/showDocument", params, cancellation);
  }
  if (!answer["success"].is_true()) {
    show(Severity::info, "See " + address);
  }
}

Task<std::string> Client::new_progress_token(Cancellation& cancellation) {
  if (!m_capabilities["window"]["workDoneProgress"].is_true()) {
    co_return "";
  }
  const std::string token = fmt::format(R"("assay-{}")", ++m_tokens);
  JsonObject params;
  params.raw("token", token);
  const Json made = co_await m_endpoint.ask("window/workDoneProgress/create", params, cancellation);
  co_return made.exists() ? token : "";
}

void Client::cancel_progress(const Json& token) {
  if (const auto work = m_in_progress.find(token.dump()); work != m_in_progress.end()) {
    work->second->request();
  }
}

void Client::release(int process) {
  if (const auto held = m_held.extract(process)) {
    held.mapped()();
  }
}

Client::Progress::Progress(Client& client, std::string token, std::string_view title,
                           Cancellation& cancellation)
    : m_client(client), m_token(std::move(token)) {
  m_client.m_in_progress[m_token] = &cancellation;
  send("begin", JsonObject().text("title", title).flag("cancellable", true));
}

Client::Progress::~Progress() {
  m_client.m_in_progress.erase(m_token);
  send("end", {});
}

void Client::Progress::report(std::string_view message) const {
  send("report", JsonObject().text("message", message));
}

void Client::Progress::send(std::string_view kind, JsonObject value) const {
  if (!m_token.empty()) {
    m_client.notify("$/progress",
                    JsonObject().raw("token", m_token).object("value", value.text("kind", kind)));
  }
}

}  // namespace assay::server
