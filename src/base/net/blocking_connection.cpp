#include "base/net/blocking_connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <array>
#include <cmath>

namespace assay {

BlockingConnection::BlockingConnection(const std::string& path)
    : m_socket(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      m_decoder(Framing::lines, std::bind_front(&BlockingConnection::take, this)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    m_socket = Descriptor();
  }
}

void BlockingConnection::take(const Result<std::string_view>& line) {
  if (line && is_open()) {
    m_lines.emplace_back(*line);
  } else {
    m_socket = Descriptor();
  }
}

std::optional<std::string> BlockingConnection::receive(std::optional<Duration> patience) {
  const int milliseconds = patience ? static_cast<int>(std::ceil(in_milliseconds(*patience))) : -1;
  while (m_lines.empty()) {
    pollfd source{.fd = m_socket.get(), .events = POLLIN};
    if (!is_open() || poll(&source, 1, milliseconds) <= 0) {
      return std::nullopt;
    }
    std::array<char, std::size_t{16} << 10> bytes;
    const ssize_t size = read(m_socket.get(), bytes.data(), bytes.size());
    if (size <= 0) {
      m_socket = Descriptor();
      return std::nullopt;
    }
    m_decoder.feed({bytes.data(), static_cast<std::size_t>(size)});
  }
  std::string line = std::move(m_lines.front());
  m_lines.pop_front();
  return line;
}

}  // namespace assay
