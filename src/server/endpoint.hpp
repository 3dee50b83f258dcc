// JSON-RPC 2.0. A request is a coroutine whose value is its reply, so each gets exactly one.
#pragma once

#include <map>

#include "base/async/loop.hpp"
#include "base/process/command.hpp"
#include "base/text/frames.hpp"
#include "base/text/json.hpp"
#include "base/text/json_object.hpp"

namespace assay::server {

enum class Code : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
  request_failed = -32803,
};

struct Refusal {
  Code code;
  std::string message;
};

/// The result, as JSON.
using Reply = tl::expected<std::string, Refusal>;

[[nodiscard]] inline tl::unexpected<Refusal> refuse(Code code, std::string message) {
  return tl::unexpected(Refusal{code, std::move(message)});
}

class Endpoint {
 public:
  /// Both are called in the order in which messages come.
  struct Handlers {
    std::function<Task<Reply>(std::string method, Json params, Cancellation&)> on_request;
    std::function<void(const std::string& method, const Json& params)> on_notification;
  };

  Endpoint(ByteSink write, Handlers handlers);

  void feed(std::string_view bytes) { m_decoder.feed(bytes); }
  void notify(std::string_view method, const JsonObject& params);
  /// Sends a request whose answer does not matter.
  void suggest(std::string_view method);
  /// The peer's result. It does not exist if the peer refuses, or the wait is cancelled.
  Task<Json> ask(std::string_view method, JsonObject params, Cancellation& cancellation);
  /// Cancels the peer's requests, and waits for their replies to be sent.
  Task<> drain();

 private:
  struct Question {
    Json answer;
    Latch answered;
  };

  void take(const Result<std::string_view>& body);
  Task<> serve(std::string id, std::string method, Json params);
  void reply(std::string_view id, const Reply& reply);
  void send(JsonObject message);

  ByteSink m_write;
  Handlers m_handlers;
  FrameDecoder m_decoder;
  /// By their ids, as JSON.
  std::multimap<std::string, Cancellation*> m_serving;
  TaskGroup m_requests;
  std::map<int, Question*> m_questions;
  int m_asked = 0;
};

}  // namespace assay::server
