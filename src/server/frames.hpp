// The Language Server Protocol's framing: headers, an empty line, and a body of a stated length.
#pragma once

#include <functional>
#include <string>

#include "base/result.hpp"

namespace assay::server {

constexpr std::size_t k_max_message_size = std::size_t{64} << 20;

std::string framed(std::string_view body);

/// Gives each body, or why a message cannot be read. It then goes on with the next.
class FrameDecoder {
 public:
  using Listener = std::function<void(Result<std::string_view>)>;

  explicit FrameDecoder(Listener listener) : m_listener(std::move(listener)) {}

  void feed(std::string_view bytes);

 private:
  void take_header(std::string_view& bytes);
  void take_body(std::string_view& bytes);

  Listener m_listener;
  std::string m_header;
  std::string m_body;
  std::uint64_t m_missing = 0;
  /// The body is too large, and is dropped as it comes.
  bool m_skips = false;
};

}  // namespace assay::server
