#include "base/text/frames.hpp"

#include <charconv>

#include "base/fs/files.hpp"
#include "base/text/text.hpp"

namespace assay {
namespace {

constexpr std::string_view k_length_field = "content-length:";
/// Of what comes before the empty line, only this much is kept.
constexpr std::size_t k_max_header_size = 4096;
constexpr std::size_t k_max_count_size = 5;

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

std::string framed(Framing framing, std::string_view body) {
  if (framing == Framing::lines) {
    return std::string(body) + '\n';
  }
  if (framing == Framing::headers) {
    std::string frame = fmt::format("Content-Length: {}\r\n\r\n", body.size());
    frame += body;
    return frame;
  }
  std::string frame;
  std::size_t size = body.size();
  for (; size >= 0x80; size >>= 7) {
    frame += static_cast<char>(size | 0x80);
  }
  frame += static_cast<char>(size);
  return frame.append(body);
}

void FrameDecoder::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    if (m_framing == Framing::lines) {
      take_line(bytes);
    } else if (m_missing > 0) {
      take_body(bytes);
    } else {
      m_framing == Framing::headers ? take_header(bytes) : take_count(bytes);
    }
  }
}

void FrameDecoder::take_line(std::string_view& bytes) {
  const std::string_view piece = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(piece.size());
  if (!m_skips && m_body.append(piece).size() > k_max_file_size) {
    m_skips = true;
    m_listener(fail("the line is longer than {} MiB", k_max_file_size >> 20));
  }
  if (consume(bytes, "\n")) {
    if (const std::string line = std::exchange(m_body, {}); !std::exchange(m_skips, false)) {
      m_listener(line);
    }
  }
}

void FrameDecoder::take_count(std::string_view& bytes) {
  m_header += bytes.front();
  bytes.remove_prefix(1);
  if (static_cast<unsigned char>(m_header.back()) >= 0x80 && m_header.size() < k_max_count_size) {
    return;
  }
  std::uint64_t size = 0;
  for (; !m_header.empty(); m_header.pop_back()) {
    size = (size << 7) | (static_cast<unsigned char>(m_header.back()) & 0x7FU);
  }
  expect_body(size);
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
  length ? expect_body(*length)
         : m_listener(fail("the message has no valid Content-Length header"));
}

void FrameDecoder::expect_body(std::uint64_t size) {
  m_missing = size;
  m_skips = m_missing > k_max_message_size;
  if (m_skips) {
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

}  // namespace assay
