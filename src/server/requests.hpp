#pragma once

#include "server/editor_state.hpp"

namespace assay::server {

/// What a request is served with.
struct Request {
  Client& client;
  EditorState& editor;
  Json params;
  Cancellation& cancellation;
};

/// For `initialize`'s reply.
JsonObject capabilities(const Json& initialization_options);

/// Serves any request but those that begin and end the connection.
Task<Reply> serve_request(std::string method, Request request);

}  // namespace assay::server
