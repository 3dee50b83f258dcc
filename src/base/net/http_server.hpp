// As much of HTTP as a page for one user on this machine needs.
#pragma once

#include <list>

#include "base/net/socket.hpp"

namespace assay {

struct HttpRequest {
  std::string method;
  /// In lower case, without its port.
  std::string host;
  /// Decoded, and without its query.
  std::string path;
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  /// Each as "Name: value".
  Strings headers;
  /// Its body goes on with all that `broadcast` is given.
  bool is_stream = false;
};

/// Answers one request on each connection, on 127.0.0.1.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  explicit HttpServer(Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// Gives the port, which is any free one.
  Result<int> listen();
  void broadcast(std::string_view bytes);

 private:
  class Peer;

  Handler m_handler;
  std::list<Peer> m_peers;
  std::unique_ptr<Listener> m_listener;
};

/// By the ending of a file's name.
std::string content_type_of(std::string_view path);

}  // namespace assay
