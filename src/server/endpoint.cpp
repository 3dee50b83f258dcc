#include "server/endpoint.hpp"

#include <ranges>

namespace assay::server {

Endpoint::Endpoint(ByteSink write, Handlers handlers)
    : m_write(std::move(write)),
      m_handlers(std::move(handlers)),
      m_decoder(Framing::headers, std::bind_front(&Endpoint::take, this)) {}

void Endpoint::take(const Result<std::string_view>& body) {
  const Result<Json> parsed = body.and_then(Json::parse);
  if (!parsed) {
    reply("null", refuse(Code::parse_error, "cannot read a message: " + parsed.error().message));
    return;
  }
  const Json& message = *parsed;
  const Json id = message["id"];
  const bool has_id = id.is_text() || id.is_number();
  const std::string method = message["method"].text();
  if (!message["method"].exists() && (message["result"].exists() || message["error"].exists())) {
    if (const auto question = m_questions.find(id.integer()); question != m_questions.end()) {
      question->second->answer = message["result"];
      question->second->answered.open();
    }
  } else if (method.empty() || (id.exists() && !has_id)) {
    reply(has_id ? id.dump() : "null",
          refuse(Code::invalid_request,
                 "a message must be an object with a method, and any id a number or a string"));
  } else if (has_id) {
    m_requests.start(serve(id.dump(), method, message["params"]));
  } else if (method == "$/cancelRequest") {
    if (const auto request = m_serving.find(message["params"]["id"].dump());
        request != m_serving.end()) {
      request->second->request();
    }
  } else {
    m_handlers.on_notification(method, message["params"]);
  }
}

Task<> Endpoint::serve(std::string id, std::string method, Json params) {
  Cancellation cancellation;
  const auto entry = m_serving.emplace(id, &cancellation);
  const Reply outcome = co_await m_handlers.on_request(method, params, cancellation);
  m_serving.erase(entry);
  reply(id, outcome);
}

void Endpoint::reply(std::string_view id, const Reply& reply) {
  JsonObject message;
  message.raw("id", id);
  if (reply) {
    message.raw("result", *reply);
  } else {
    message.object("error", JsonObject()
                                .raw("code", std::to_string(static_cast<int>(reply.error().code)))
                                .text("message", reply.error().message));
  }
  send(std::move(message));
}

void Endpoint::send(JsonObject message) {
  m_write(framed(Framing::headers, message.text("jsonrpc", "2.0").json()));
}

void Endpoint::notify(std::string_view method, const JsonObject& params) {
  send(std::move(JsonObject().text("method", method).object("params", params)));
}

void Endpoint::suggest(std::string_view method) {
  send(JsonObject().number("id", ++m_asked).text("method", method));
}

Task<Json> Endpoint::ask(std::string_view method, JsonObject params, Cancellation& cancellation) {
  Question question;
  const int id = ++m_asked;
  m_questions.emplace(id, &question);
  send(JsonObject().number("id", id).text("method", method).object("params", params));
  const Cancellation::Watch watch(cancellation, [&] { question.answered.open(); });
  co_await question.answered.wait();
  m_questions.erase(id);
  co_return question.answer;
}

Task<> Endpoint::drain() {
  for (const auto& [id, cancellation] : m_serving) {
    cancellation->request();
  }
  co_await m_requests.join();
}

}  // namespace assay::server
