#include "base/net/http_server.hpp"

#include <array>

#include "base/async/uv_handle.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

constexpr std::size_t k_max_http_head = std::size_t{64} << 10;
constexpr int k_max_http_body = 1 << 20;
constexpr std::size_t k_max_http_peers = 256;
/// A page that has stopped reading is dropped, and connects again when it goes on.
constexpr std::size_t k_max_unsent_bytes = std::size_t{16} << 20;

/// Nothing if an escape is damaged, or is of a zero byte, which would cut a file's name short.
std::optional<std::string> decoded_target(std::string_view target) {
  std::string path;
  for (std::size_t index = 0; index < target.size() && target[index] != '?'; ++index) {
    int byte = static_cast<unsigned char>(target[index]);
    if (byte == '%') {
      byte = index + 2 < target.size() ? parse_int(target.substr(index + 1, 2), 16).value_or(0) : 0;
      index += 2;
    }
    if (byte <= 0) {
      return std::nullopt;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

/// Nothing while more is to come. An error is a request that will not be answered.
Result<std::optional<HttpRequest>> http_request_in(std::string_view bytes) {
  const std::size_t end = bytes.substr(0, k_max_http_head).find("\r\n\r\n");
  if (end == std::string_view::npos) {
    if (bytes.size() >= k_max_http_head) {
      return fail("its headers are too large");
    }
    return std::nullopt;
  }
  const auto lines = split_lines(bytes.substr(0, end));
  const auto words = split(lines.empty() ? "" : lines.front(), ' ');
  const auto path = words.size() == 3 ? decoded_target(words[1]) : std::nullopt;
  if (!path || !path->starts_with('/')) {
    return fail("it names no path");
  }
  HttpRequest request{.method = std::string(words[0]), .path = *path};
  int size = 0;
  for (const std::string_view line : lines) {
    const std::string lower = lowercase(line);
    if (std::string_view value = lower; consume(value, "host:")) {
      request.host = trim(value.substr(0, value.find(':')));
    } else if (consume(value, "content-length:")) {
      size = parse_int(trim(value)).value_or(-1);
    }
  }
  if (size < 0 || size > k_max_http_body) {
    return fail("its body may have 1 MiB");
  }
  const std::string_view body = bytes.substr(end + 4, size);
  if (std::ssize(body) < size) {
    return std::nullopt;
  }
  request.body = body;
  return request;
}

std::string http_bytes_of(const HttpResponse& response) {
  std::string head = fmt::format(
      "HTTP/1.1 {} \r\nContent-Type: {}\r\nConnection: close\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n",
      response.status, response.type);
  if (!response.is_stream) {
    head += fmt::format("Content-Length: {}\r\n", response.body.size());
  }
  for (const std::string& header : response.headers) {
    head += header + "\r\n";
  }
  return head + "\r\n" + response.body;
}

}  // namespace

class HttpServer::Peer {
 public:
  Peer(HttpServer& server, Descriptor socket) : m_server(server), m_pipe(new uv_pipe_t) {
    uv_pipe_init(main_loop(), m_pipe, 0);
    m_pipe->data = this;
    const auto lend = [](uv_handle_t*, std::size_t, uv_buf_t* buffer) {
      static std::array<char, std::size_t{64} << 10> bytes;
      *buffer = uv_buf_init(bytes.data(), bytes.size());
    };
    const auto on_read = [](uv_stream_t* from, ssize_t size, const uv_buf_t* buffer) {
      auto& self = *static_cast<Peer*>(from->data);
      size < 0 ? self.close() : self.take({buffer->base, static_cast<std::size_t>(size)});
    };
    if (uv_pipe_open(m_pipe, socket.release()) != 0 ||
        uv_read_start(stream(), lend, on_read) != 0) {
      close();
    }
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(); }

  [[nodiscard]] bool is_closed() const { return m_pipe == nullptr; }

  void stream_on(std::string_view bytes) {
    if (m_is_stream && !is_closed()) {
      uv_stream_get_write_queue_size(stream()) > k_max_unsent_bytes ? close()
                                                                    : send(std::string(bytes));
    }
  }

 private:
  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(m_pipe); }

  void close() {
    if (!is_closed()) {
      // The callbacks of its writes come after it has gone.
      m_pipe->data = nullptr;
      close_and_delete(std::exchange(m_pipe, nullptr));
    }
  }

  void take(std::string_view bytes) {
    if (m_is_answered) {
      return;
    }
    m_received += bytes;
    const auto request = http_request_in(m_received);
    if (request && !*request) {
      return;
    }
    m_is_answered = true;
    const HttpResponse response =
        request ? m_server.m_handler(request->value_or(HttpRequest()))
                : HttpResponse{400, "The request is refused: " + request.error().message};
    m_is_stream = response.is_stream;
    send(http_bytes_of(response));
  }

  void send(std::string bytes) {
    struct Write {
      std::string bytes;
      uv_write_t request{};
    };
    auto* write = new Write{std::move(bytes)};
    write->request.data = write;
    const uv_buf_t buffer = uv_buf_init(write->bytes.data(), write->bytes.size());
    const auto on_written = [](uv_write_t* request, int status) {
      auto* self = static_cast<Peer*>(request->handle->data);
      delete static_cast<Write*>(request->data);
      if (self != nullptr && (status != 0 || !self->m_is_stream)) {
        self->close();
      }
    };
    if (uv_write(&write->request, stream(), &buffer, 1, on_written) != 0) {
      delete write;
      close();
    }
  }

  HttpServer& m_server;
  uv_pipe_t* m_pipe;
  std::string m_received;
  bool m_is_answered = false;
  bool m_is_stream = false;
};

HttpServer::HttpServer(Handler handler) : m_handler(std::move(handler)) {}

HttpServer::~HttpServer() = default;

Result<int> HttpServer::listen() {
  auto listener = Listener::open_port([this](Descriptor socket) {
    m_peers.remove_if(std::mem_fn(&Peer::is_closed));
    if (m_peers.size() < k_max_http_peers) {
      m_peers.emplace_back(*this, std::move(socket));
    }
  });
  if (!listener) {
    return fail(listener.error());
  }
  m_listener = std::move(*listener);
  return m_listener->port();
}

void HttpServer::broadcast(std::string_view bytes) {
  for (Peer& peer : m_peers) {
    peer.stream_on(bytes);
  }
}

std::string content_type_of(std::string_view path) {
  static constexpr auto k_types = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{".html", "text/html"},        {".htm", "text/html"},        {".js", "text/javascript"},
       {".mjs", "text/javascript"},   {".css", "text/css"},         {".txt", "text/plain"},
       {".json", "application/json"}, {".map", "application/json"}, {".wasm", "application/wasm"},
       {".svg", "image/svg+xml"},     {".png", "image/png"},        {".jpg", "image/jpeg"},
       {".jpeg", "image/jpeg"},       {".gif", "image/gif"},        {".webp", "image/webp"},
       {".woff", "font/woff"},        {".woff2", "font/woff2"},     {".mp3", "audio/mpeg"},
       {".ogg", "audio/ogg"},         {".wav", "audio/wav"},        {".mp4", "video/mp4"},
       {".webm", "video/webm"}});
  const std::string ending = lowercase(ending_of(path));
  for (const auto& [known, type] : k_types) {
    if (known == ending) {
      return std::string(type) + (type.starts_with("text/") ? "; charset=utf-8" : "");
    }
  }
  return "application/octet-stream";
}

}  // namespace assay
