#pragma once

#include <deque>
#include <optional>
#include <string>

#include "base/fs/files.hpp"
#include "base/text/frames.hpp"

namespace assay {

/// Lines on a Unix socket, for a process with no loop. What is sent has left when `send` returns.
class BlockingConnection {
 public:
  explicit BlockingConnection(const std::string& path);
  BlockingConnection(const BlockingConnection&) = delete;
  BlockingConnection& operator=(const BlockingConnection&) = delete;
  ~BlockingConnection() = default;

  [[nodiscard]] bool is_open() const { return static_cast<bool>(m_socket); }
  void send(std::string line) const { write_all(m_socket.get(), line.append("\n")); }
  /// Nothing if `patience` ends first, or the peer has gone.
  std::optional<std::string> receive(std::optional<Duration> patience);

 private:
  void take(const Result<std::string_view>& line);

  Descriptor m_socket;
  std::deque<std::string> m_lines;
  FrameDecoder m_decoder;
};

}  // namespace assay
