#include "smoke/page/dev_page.hpp"

#include "sessions/runtime.hpp"

namespace assay::smoke {
namespace {

constexpr std::size_t k_kept_page_lines = 500;

/// As a browser's `EventSource` takes it.
std::string server_event(std::string_view json) {
  return fmt::format("data: {}\n\n", json);
}

}  // namespace

DevPage::DevPage(const Subject& subject, Callbacks callbacks)
    : m_callbacks(std::move(callbacks)),
      m_has_panels(!subject.profile.panel_policy().empty()),
      m_files(subject.folder, subject.profile.panel_policy(),
              {[this] { m_server.broadcast(server_event(R"({"type":"reload"})")); },
               m_callbacks.problem}),
      m_server(std::bind_front(&DevPage::answer, this)) {}

Result<std::string> DevPage::open() {
  return m_server.listen().map(
      [this](int port) { return fmt::format("http://127.0.0.1:{}/{}/", port, m_token); });
}

void DevPage::show(std::string_view kind, std::string_view text) {
  m_lines.push_back(server_event(
      JsonObject().text("type", "line").text("kind", kind).text("text", trim(text)).json()));
  m_server.broadcast(m_lines.back());
  if (m_lines.size() > k_kept_page_lines) {
    m_lines.pop_front();
  }
}

void DevPage::pass_on(const Json& event) {
  const std::string bytes = server_event(event.dump());
  if (event["type"].text() == "state") {
    m_state = bytes;
  }
  m_server.broadcast(bytes);
}

HttpResponse DevPage::answer(const HttpRequest& request) {
  if (m_has_panels && request.host == m_panel_host && request.method == "GET") {
    return m_files.answer(request.path);
  }
  std::string_view name = request.path;
  if (!is_one_of(request.host, {"127.0.0.1", "localhost"}) || !consume(name, "/" + m_token + "/")) {
    return {403, "Open the address that `assay dev` has printed."};
  }
  return request.method == "POST" ? take_post(name, request.body) : part_named(name);
}

HttpResponse DevPage::take_post(std::string_view name, const std::string& body) const {
  if (name == "order") {
    m_callbacks.order(body);
  } else if (name == "problem") {
    m_callbacks.problem(body);
  } else if (const Result<Json> order = Json::parse(body);
             name == "panel" && order && (*order)["panel"].is_text()) {
    m_callbacks.panel_order(order->dump());
  } else {
    return {400, "That is no order."};
  }
  return {};
}

HttpResponse DevPage::part_named(std::string_view name) const {
  if (name == "events") {
    return {.body = m_state + join({m_lines.begin(), m_lines.end()}, ""),
            .type = "text/event-stream",
            .is_stream = true};
  }
  if (!is_one_of(name, {"", "page.js", "page.css"})) {
    return {404, "The page has no such part."};
  }
  const std::string file = fmt::format("dev/{}", name.empty() ? "page.html" : name);
  return {.body = replace_all(runtime_text(file), "PANEL_HOST", m_panel_host),
          .type = content_type_of(file),
          .headers = {fmt::format("Content-Security-Policy: default-src 'self'; img-src data:; "
                                  "frame-src http://{}:*; frame-ancestors 'none'; base-uri 'none'",
                                  m_panel_host)}};
}

}  // namespace assay::smoke
