// Local sockets that carry messages.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/fs/files.hpp"
#include "base/result.hpp"
#include "base/text/frames.hpp"

struct uv_pipe_s;
struct uv_poll_s;

namespace assay {

/// A two-way stream of messages. Its handlers must not destroy it.
class Connection {
 public:
  struct Handlers {
    std::function<void(std::string_view)> on_message;
    /// The peer has gone, or has sent what is no message.
    std::function<void()> on_close;
  };

  Connection(Descriptor socket, Handlers handlers, Framing framing = Framing::lines);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Never blocks. What a peer that has gone cannot take is dropped.
  void send(std::string_view message);

 private:
  void take(const Result<std::string_view>& message);
  void close();

  uv_pipe_s* m_pipe;
  Handlers m_handlers;
  Framing m_framing;
  FrameDecoder m_decoder;
  bool m_is_closed = false;
};

/// Accepts connections for as long as it lives.
class Listener {
 public:
  /// On a Unix socket.
  static Result<std::unique_ptr<Listener>> open(const std::string& path,
                                                std::function<void(Descriptor)> on_accept);
  /// On any free TCP port of 127.0.0.1.
  static Result<std::unique_ptr<Listener>> open_port(std::function<void(Descriptor)> on_accept);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] int port() const;

 private:
  Listener(Descriptor socket, std::function<void(Descriptor)> on_accept);

  Descriptor m_socket;
  std::function<void(Descriptor)> m_on_accept;
  uv_poll_s* m_poll;
};

/// Whether a program listens on a TCP port of 127.0.0.1.
bool is_port_served(int port);
/// Whether a program could listen on a TCP port of 127.0.0.1.
bool is_port_free(int port);

}  // namespace assay
