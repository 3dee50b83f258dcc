#include "base/net/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <system_error>

#include "base/async/uv_handle.hpp"
#include "base/fs/descriptor_limit.hpp"

namespace assay {
namespace {

uv_stream_t* stream_of(uv_pipe_t* pipe) {
  return reinterpret_cast<uv_stream_t*>(pipe);
}

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

template <class Address>
bool bind_to(const Descriptor& socket, const Address& address) {
  return socket &&
         bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

Connection::Connection(Descriptor socket, Handlers handlers, Framing framing)
    : m_pipe(new uv_pipe_t),
      m_handlers(std::move(handlers)),
      m_framing(framing),
      m_decoder(framing, std::bind_front(&Connection::take, this)) {
  uv_pipe_init(main_loop(), m_pipe, 0);
  m_pipe->data = this;
  const auto lend = [](uv_handle_t*, std::size_t, uv_buf_t* buffer) {
    static std::array<char, std::size_t{64} << 10> bytes;
    *buffer = uv_buf_init(bytes.data(), bytes.size());
  };
  const auto on_read = [](uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    auto& self = *static_cast<Connection*>(stream->data);
    size < 0 ? self.close() : self.m_decoder.feed({buffer->base, static_cast<std::size_t>(size)});
  };
  if (uv_pipe_open(m_pipe, socket.release()) != 0 ||
      uv_read_start(stream_of(m_pipe), lend, on_read) != 0) {
    close();
  }
}

Connection::~Connection() {
  close_and_delete(m_pipe);
}

void Connection::take(const Result<std::string_view>& message) {
  if (!m_is_closed) {
    message ? m_handlers.on_message(*message) : close();
  }
}

void Connection::close() {
  uv_read_stop(stream_of(m_pipe));
  m_is_closed = true;
  m_handlers.on_close();
}

void Connection::send(std::string_view message) {
  struct Write {
    std::string bytes;
    uv_write_t request{};
  };
  auto* write = new Write{framed(m_framing, message)};
  write->request.data = write;
  const uv_buf_t buffer = uv_buf_init(write->bytes.data(), write->bytes.size());
  const auto free = [](uv_write_t* request, int) { delete static_cast<Write*>(request->data); };
  if (uv_write(&write->request, stream_of(m_pipe), &buffer, 1, free) != 0) {
    delete write;
  }
}

Result<std::unique_ptr<Listener>> Listener::open(const std::string& path,
                                                 std::function<void(Descriptor)> on_accept) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.copy(address.sun_path, sizeof address.sun_path - 1) < path.size()) {
    return fail("cannot listen on {}: the path is too long for a socket", path);
  }
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!bind_to(socket, address) || listen(socket.get(), SOMAXCONN) != 0) {
    return fail("cannot listen on {}: {}", path, std::generic_category().message(errno));
  }
  return std::unique_ptr<Listener>(new Listener(std::move(socket), std::move(on_accept)));
}

Result<std::unique_ptr<Listener>> Listener::open_port(std::function<void(Descriptor)> on_accept) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // Its connections inherit this. A short message must not wait for the reply to the last.
  const int no_delay = 1;
  setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &no_delay, sizeof no_delay);
  if (!bind_to(socket, loopback(0)) || listen(socket.get(), SOMAXCONN) != 0) {
    return fail("cannot listen on 127.0.0.1: {}", std::generic_category().message(errno));
  }
  return std::unique_ptr<Listener>(new Listener(std::move(socket), std::move(on_accept)));
}

int Listener::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(m_socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

Listener::Listener(Descriptor socket, std::function<void(Descriptor)> on_accept)
    : m_socket(std::move(socket)), m_on_accept(std::move(on_accept)), m_poll(new uv_poll_t) {
  uv_poll_init(main_loop(), m_poll, m_socket.get());
  m_poll->data = this;
  uv_poll_start(m_poll, UV_READABLE, [](uv_poll_t* poll, int, int) {
    auto& self = *static_cast<Listener*>(poll->data);
    if (Descriptor peer(accept4(self.m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC)); peer) {
      self.m_on_accept(std::move(peer));
    } else {
      // Without one, the loop would call again for ever.
      require_spare_descriptors(1);
    }
  });
}

Listener::~Listener() {
  close_and_delete(m_poll);
}

bool is_port_served(int port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(port);
  return socket.get() >= 0 &&
         connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool is_port_free(int port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int reuse = 1;
  setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
  return bind_to(socket, loopback(port));
}

}  // namespace assay
