#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string lowercase(std::string_view text);
std::string capitalised(std::string_view word);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines without their LF or CRLF endings. A final ending starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Puts one before each character that is among `special`.
std::string with_backslashes(std::string_view text, std::string_view special);
/// Removes `prefix` from the front of `text` if it is there.
bool consume(std::string_view& text, std::string_view prefix);
/// The whole of `text` as a number.
std::optional<int> parse_int(std::string_view text, int base = 10);
/// The whole of `text` as a finite number.
std::optional<double> parse_real(std::string_view text);
/// "1 test", "2 tests".
std::string count_of(std::size_t count, std::string_view noun);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Whether a byte can be part of a name in a programming language. All non-ASCII bytes can.
inline bool is_word_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

inline std::string_view leading_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_word_byte(text[size])) {
    ++size;
  }
  return text.substr(0, size);
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

inline void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace assay
