// The ways in which programs cut a stream of bytes into messages.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/result.hpp"

namespace assay {

enum class Framing : std::uint8_t {
  /// Each ends with a line feed.
  lines,
  /// As in the Language Server Protocol: headers, an empty line, and a body of the stated length.
  headers,
  /// As .NET writes a string: its length in groups of 7 bits, the lowest first, and then the body.
  counted,
};

/// Lines have the limit of a file.
constexpr std::size_t k_max_message_size = std::size_t{64} << 20;

std::string framed(Framing framing, std::string_view body);

/// Gives each body, or why a message cannot be read. It then goes on with the next.
class FrameDecoder {
 public:
  using Listener = std::function<void(Result<std::string_view>)>;

  FrameDecoder(Framing framing, Listener listener)
      : m_framing(framing), m_listener(std::move(listener)) {}

  void feed(std::string_view bytes);

 private:
  void take_line(std::string_view& bytes);
  void take_header(std::string_view& bytes);
  void take_count(std::string_view& bytes);
  void expect_body(std::uint64_t size);
  void take_body(std::string_view& bytes);

  Framing m_framing;
  Listener m_listener;
  std::string m_header;
  std::string m_body;
  std::uint64_t m_missing = 0;
  /// The body is too large, and is dropped as it comes.
  bool m_skips = false;
};

}  // namespace assay
