// Local sockets that carry lines.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/result.hpp"

struct uv_pipe_s;
struct uv_poll_s;

namespace assay {

/// A two-way stream of lines. Its handlers must not destroy it.
class Connection {
 public:
  struct Handlers {
    std::function<void(std::string_view line)> on_line;
    /// The peer has gone, or has sent a line of more than `k_max_file_size`.
    std::function<void()> on_close;
  };

  Connection(Descriptor socket, Handlers handlers);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Never blocks. What a peer that has gone cannot take is dropped.
  void send(std::string line);

 private:
  void take(std::string_view bytes);
  void close();

  uv_pipe_s* m_pipe;
  Handlers m_handlers;
  std::string m_unread;
};

/// Accepts connections on a Unix socket for as long as it lives.
class Listener {
 public:
  static Result<std::unique_ptr<Listener>> open(const std::string& path,
                                                std::function<void(Descriptor)> on_accept);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

 private:
  Listener(Descriptor socket, std::function<void(Descriptor)> on_accept);

  Descriptor m_socket;
  std::function<void(Descriptor)> m_on_accept;
  uv_poll_s* m_poll;
};

/// Whether a program could listen on a TCP port of 127.0.0.1.
bool is_port_free(int port);

}  // namespace assay
