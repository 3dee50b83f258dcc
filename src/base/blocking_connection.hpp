#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

namespace assay {

/// Lines on a Unix socket, for a process with no loop. What is sent has left when `send` returns.
class BlockingConnection {
 public:
  explicit BlockingConnection(const std::string& path);

  [[nodiscard]] bool is_open() const { return static_cast<bool>(m_socket); }
  void send(std::string line) const { write_all(m_socket.get(), line.append("\n")); }
  /// Nothing if `patience` ends first, or the peer has gone.
  std::optional<std::string> receive(std::optional<Duration> patience);

 private:
  Descriptor m_socket;
  std::string m_unread;
};

}  // namespace assay
