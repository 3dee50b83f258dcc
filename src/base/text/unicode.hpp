#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/text/text.hpp"

namespace assay {

struct CodePoint {
  char32_t value;
  std::size_t size;
  bool valid;
};

/// The first code point of non-empty text. A byte that is not UTF-8 is an invalid U+FFFD of size 1.
CodePoint decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t value);
/// In the code units by which editors count columns.
std::size_t utf16_length(std::string_view text);
/// `text` with U+FFFD for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// False for control codes, the marks that reorder text, and what XML forbids.
bool is_printable(const CodePoint& c);
/// One line that can neither drive a terminal nor break XML: control codes become `\n`, `\x1b`...
std::string printable(std::string_view text);
/// As `printable`, for a program's output: lines and tabs stay, and colour codes are dropped.
std::string printable_block(std::string_view text);
/// Cuts a printable line to at most `columns` of a terminal.
std::string fit_columns(std::string_view line, std::size_t columns);
/// With JSON's escapes, such as `\u00e9`, for all that is not ASCII.
std::string as_ascii(std::string_view text);
/// `text` as a value in a URL. Slashes stay.
std::string percent_encoded(std::string_view text);
/// A `%` that starts no escape stays.
std::string percent_decoded(std::string_view text);
/// One word in bash, zsh and fish, which differ in what may stand without quotes.
std::string shell_quoted(std::string_view text);
/// A word that a POSIX shell reads back as `text`, for commands shown to the user.
std::string shell_word(std::string_view text);
std::string shell_line(Strings words);

}  // namespace assay
