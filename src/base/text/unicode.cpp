#include "base/text/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>
#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text/text.hpp"

namespace assay {
namespace {

constexpr CodePoint k_invalid{0xFFFD, 1, false};

/// Moves the first character of `text` to `out`.
void move_printable(std::string_view& text, std::string& out) {
  const CodePoint c = decode_utf8(text);
  if (is_printable(c)) {
    out.append(text.substr(0, c.size));
  } else if (c.value == '\n' || c.value == '\r') {
    out += c.value == '\n' ? "\\n" : "\\r";
  } else if (c.value == '\t') {
    out += "\\t";
  } else if (c.size == 1) {
    out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
  } else {
    out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c.value));
  }
  text.remove_prefix(c.size);
}

bool consume_colour(std::string_view& text) {
  if (!text.starts_with("\x1b[")) {
    return false;
  }
  const auto end = text.find_first_not_of("0123456789;", 2);
  if (end == std::string_view::npos || (text[end] != 'm' && text[end] != 'K')) {
    return false;
  }
  text.remove_prefix(end + 1);
  return true;
}

}  // namespace

CodePoint decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) {
    return {lead, 1, true};
  }
  utf8proc_int32_t value = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &value);
  return size < 0 ? k_invalid
                  : CodePoint{static_cast<char32_t>(value), static_cast<std::size_t>(size), true};
}

void append_utf8(std::string& text, char32_t value) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(value), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::size_t utf16_length(std::string_view text) {
  std::size_t units = 0;
  while (!text.empty()) {
    const CodePoint c = decode_utf8(text);
    units += c.value > 0xFFFF ? 2 : 1;
    text.remove_prefix(c.size);
  }
  return units;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint c = decode_utf8(text.substr(at));
    if (!c.valid) {
      append_utf8(valid.append(text.substr(copied, at - copied)), c.value);
      copied = at + 1;
    }
    at += c.size;
  }
  return valid.append(text.substr(copied));
}

bool is_printable(const CodePoint& c) {
  const auto between = [&](char32_t low, char32_t high) {
    return c.value >= low && c.value <= high;
  };
  return c.valid && !between(0, 0x1F) && !between(0x7F, 0x9F) && !between(0x202A, 0x202E) &&
         !between(0x2066, 0x2069) && !between(0xFFFE, 0xFFFF);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string out;
  while (!text.empty()) {
    move_printable(text, out);
  }
  return out;
}

std::string printable_block(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    if (consume(text, "\n") || consume(text, "\r\n")) {
      out += '\n';
    } else if (consume(text, "\t")) {
      out += '\t';
    } else if (!consume_colour(text)) {
      move_printable(text, out);
    }
  }
  return out;
}

std::string fit_columns(std::string_view line, std::size_t columns) {
  std::size_t used = 0;
  for (std::size_t at = 0; at < line.size();) {
    const CodePoint c = decode_utf8(line.substr(at));
    used += utf8proc_charwidth(static_cast<utf8proc_int32_t>(c.value));
    if (used >= columns) {
      return std::string(line.substr(0, at)) + "…";
    }
    at += c.size;
  }
  return std::string(line);
}

std::string as_ascii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const CodePoint next = decode_utf8(text);
    const auto value = static_cast<std::uint32_t>(next.value);
    if (value < 0x80) {
      ascii += text.front();
    } else if (value <= 0xffff) {
      ascii += fmt::format("\\u{:04x}", value);
    } else {
      ascii +=
          fmt::format("\\u{:04x}\\u{:04x}", 0xd7c0 + (value >> 10U), 0xdc00 + (value & 0x3ffU));
    }
    text.remove_prefix(next.size);
  }
  return ascii;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte < 0x80 && (is_word_byte(c) || contains("-./", {&c, 1}));
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto byte = text[0] == '%' ? parse_int(text.substr(1, 2), 16) : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : text[0];
    text.remove_prefix(std::min<std::size_t>(byte ? 3 : 1, text.size()));
  }
  return plain;
}

std::string shell_quoted(std::string_view text) {
  return "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_word_byte(c) || contains("%+,-./:=@", {&c, 1}); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  return shell_quoted(text);
}

std::string shell_line(Strings words) {
  std::ranges::transform(words, words.begin(), shell_word);
  return join(words, " ");
}

}  // namespace assay
