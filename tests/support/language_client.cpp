#include "support/language_client.hpp"

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"

namespace assay::test {

Json MessageReader::next() {
  for (;;) {
    const auto body = m_unread.find("\r\n\r\n");
    if (body != std::string::npos) {
      const std::size_t size = std::stoul(m_unread.substr(m_unread.find(':') + 1, 20));
      if (m_unread.size() >= body + 4 + size) {
        Json message = Json::parse(std::string_view(m_unread).substr(body + 4, size)).value();
        m_unread.erase(0, body + 4 + size);
        return message;
      }
    }
    const std::string more = m_read();
    if (more.empty()) {
      throw std::runtime_error("the peer has gone");
    }
    m_unread += more;
  }
}

std::string frame(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

LanguageClient::LanguageClient(const Command& server)
    : server(server),
      m_folder(server.folder),
      m_reader([this] { return this->server.take_output(); }) {}

Json LanguageClient::initialize(JsonObject params) {
  params.raw("capabilities",
             R"({"workspace":{"configuration":true},"window":{"workDoneProgress":true}})");
  Json result = request("initialize", params.text("rootUri", uri()));
  notify("initialized", {});
  return result;
}

std::string LanguageClient::uri(std::string_view file) const {
  return "file://" + percent_encoded(normal_path(join_path(m_folder, file)));
}

void LanguageClient::notify(std::string_view method, const JsonObject& params) const {
  server.write(frame(JsonObject().text("method", method).object("params", params).json()));
}

int LanguageClient::send(std::string_view method, const JsonObject& params) {
  server.write(frame(JsonObject()
                         .number("id", ++m_requests)
                         .text("method", method)
                         .object("params", params)
                         .json()));
  return m_requests;
}

Json LanguageClient::reply_to(int request) {
  await([&] { return m_replies.contains(request); });
  return m_replies.at(request);
}

Json LanguageClient::request(std::string_view method, const JsonObject& params) {
  const Json reply = reply_to(send(method, params));
  if (!reply["result"].exists()) {
    throw std::runtime_error(reply.dump());
  }
  return reply["result"];
}

std::string LanguageClient::refusal(std::string_view method, const JsonObject& params) {
  const Json reply = reply_to(send(method, params));
  if (!reply["error"].exists()) {
    throw std::runtime_error(reply.dump());
  }
  return reply["error"]["message"].text();
}

void LanguageClient::await(const std::function<bool()>& holds) {
  while (!holds()) {
    take(messages.emplace_back(m_reader.next()));
  }
}

Json LanguageClient::await_event(std::string_view type) {
  const auto find = [&] {
    return std::ranges::find(events, type, [](const Json& event) { return event["type"].text(); });
  };
  await([&] { return find() != events.end(); });
  return *find();
}

void LanguageClient::take(const Json& message) {
  const std::string method = message["method"].text();
  const Json params = message["params"];
  if (method.empty()) {
    if (message["id"].is_number() && !m_replies.emplace(message["id"].integer(), message).second) {
      throw std::runtime_error("a second reply: " + message.dump());
    }
  } else if (method == "window/showMessageRequest") {
    server.write(frame(JsonObject()
                           .raw("id", message["id"].dump())
                           .object("result", JsonObject().text("title", pressed_action))
                           .json()));
  } else if (message["id"].exists()) {
    const auto items = params["items"].items();
    const auto section = settings.find(items.empty() ? "" : items[0]["scopeUri"].text());
    server.write(
        frame(fmt::format(R"({{"id":{},"result":{}}})", message["id"].dump(),
                          section == settings.end() ? "null" : "[" + section->second + "]")));
  } else if (method == "assay/tree") {
    for (const Json& node : params["changed"].items()) {
      EXPECT_TRUE(node["parent"].is_null() || nodes.contains(node["parent"].text())) << node.dump();
      nodes[node["id"].text()] = node;
    }
    for (const std::string& id : params["removed"].texts()) {
      nodes.erase(id);
    }
  } else if (method == "assay/runEvents") {
    std::ranges::copy(params["events"].items(), std::back_inserter(events));
  } else if (method == "textDocument/publishDiagnostics") {
    Strings& shown = diagnostics[params["uri"].text()] = {};
    for (const Json& each : params["diagnostics"].items()) {
      shown.push_back(fmt::format("{}: {}", each["range"]["start"]["line"].integer() + 1,
                                  each["message"].text()));
    }
  }
}

JsonObject LanguageClient::document(std::string_view file) const {
  return JsonObject().object("textDocument", JsonObject().text("uri", uri(file)));
}

void LanguageClient::open(std::string_view file, std::string_view text) const {
  notify(
      "textDocument/didOpen",
      JsonObject().object("textDocument", JsonObject().text("uri", uri(file)).text("text", text)));
}

void LanguageClient::edit(std::string_view file, int line, int from, int to,
                          std::string_view text) const {
  const std::string range = fmt::format(
      R"({{"start":{{"line":{0},"character":{1}}},"end":{{"line":{0},"character":{2}}}}})", line,
      from, to);
  notify("textDocument/didChange",
         document(file).raw(
             "contentChanges",
             JsonArray().add(JsonObject().raw("range", range).text("text", text)).json()));
}

std::map<std::string, Json> LanguageClient::lenses(std::string_view file) {
  std::map<std::string, Json> found;
  for (const Json& lens : request("textDocument/codeLens", document(file)).items()) {
    found[fmt::format("{} {}", lens["command"]["title"].text(),
                      lens["range"]["start"]["line"].integer() + 1)] = lens["command"];
  }
  return found;
}

Json LanguageClient::execute(const Json& command) {
  return request("workspace/executeCommand", JsonObject()
                                                 .text("command", command["command"].text())
                                                 .raw("arguments", command["arguments"].dump()));
}

void LanguageClient::follow_all() {
  request("assay/follow");
  Strings roots{"none"};
  for (const auto& [id, node] : nodes) {
    roots.insert(roots.end(), node["parent"].is_null() ? 1 : 0, id);
  }
  request("assay/follow", JsonObject().texts("projects", roots));
}

std::string LanguageClient::name_of(const Json& node) const {
  const Json parent = nodes.at(node["parent"].text());
  return (parent["parent"].is_null() ? "" : name_of(parent) + " > ") + node["label"].text();
}

Verdicts LanguageClient::verdicts() const {
  Verdicts found;
  for (const auto& [id, node] : nodes) {
    if (!node["parent"].is_null()) {
      found[name_of(node)] =
          node["verdict"].exists()
              ? node["verdict"].text() + (node["stale"].is_true() ? " (stale)" : "")
              : "-";
    }
  }
  return found;
}

}  // namespace assay::test
