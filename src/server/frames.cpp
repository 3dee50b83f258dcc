#include "server/frames.hpp"

#include <charconv>

#include "base/text.hpp"

namespace assay::server {
namespace {

constexpr std::string_view k_length_field = "content-length:";
/// Of what comes before the empty line, only this much is kept.
constexpr std::size_t k_max_header_size = 4096;

/// Searches from the end, as what is left of a malformed message may come first.
std::optional<std::uint64_t> length_in(std::string_view header) {
  const auto field = lowercase(header).rfind(k_length_field);
  if (field == std::string::npos) {
    return std::nullopt;
  }
  const std::string_view value =
      trim(split(header.substr(field + k_length_field.size()), '\n').front());
  std::uint64_t length = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), length);
  return error == std::errc() && end == value.end() ? std::optional(length) : std::nullopt;
}

}  // namespace

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void FrameDecoder::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    m_missing == 0 ? take_header(bytes) : take_body(bytes);
  }
}

void FrameDecoder::take_header(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  bytes.remove_prefix(line.size());
  m_header += line;
  m_header.erase(0, m_header.size() - std::min(m_header.size(), k_max_header_size));
  if (!m_header.ends_with("\r\n\r\n") && !m_header.ends_with("\n\n")) {
    return;
  }
  const auto length = length_in(std::exchange(m_header, {}));
  m_missing = length.value_or(0);
  m_skips = m_missing > k_max_message_size;
  if (!length) {
    m_listener(fail("the message has no valid Content-Length header"));
  } else if (m_skips) {
    m_listener(fail("the message has {} bytes, and the limit is {} MiB", m_missing,
                    k_max_message_size >> 20));
  } else if (m_missing == 0) {
    m_listener("");
  }
}

void FrameDecoder::take_body(std::string_view& bytes) {
  const std::string_view piece = bytes.substr(0, m_missing);
  bytes.remove_prefix(piece.size());
  m_missing -= piece.size();
  if (m_skips) {
    return;
  }
  m_body += piece;
  if (m_missing == 0) {
    const std::string body = std::exchange(m_body, {});
    m_listener(body);
  }
}

}  // namespace assay::server
