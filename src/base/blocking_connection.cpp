#include "base/blocking_connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <array>
#include <cmath>

namespace assay {

BlockingConnection::BlockingConnection(const std::string& path)
    : m_socket(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    m_socket = Descriptor();
  }
}

std::optional<std::string> BlockingConnection::receive(std::optional<Duration> patience) {
  const int milliseconds = patience ? static_cast<int>(std::ceil(in_milliseconds(*patience))) : -1;
  while (m_unread.find('\n') == std::string::npos) {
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
    m_unread.append(bytes.data(), size);
  }
  std::string line = m_unread.substr(0, m_unread.find('\n'));
  m_unread.erase(0, line.size() + 1);
  return line;
}

}  // namespace assay
