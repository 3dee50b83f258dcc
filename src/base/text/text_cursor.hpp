#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/text/text.hpp"

namespace assay {

/// Reads source text from the front and counts its lines.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : m_rest(text) {}

  [[nodiscard]] std::string_view rest() const { return m_rest; }
  [[nodiscard]] bool at_end() const { return m_rest.empty(); }
  [[nodiscard]] int line() const { return m_line; }

  /// Takes up to `size` bytes.
  std::string_view take(std::size_t size) {
    const std::string_view taken = m_rest.substr(0, size);
    m_line += static_cast<int>(std::ranges::count(taken, '\n'));
    m_rest.remove_prefix(taken.size());
    return taken;
  }

  bool consume(std::string_view prefix) {
    return m_rest.starts_with(prefix) && !take(prefix.size()).empty();
  }

  void skip_spaces() { take(m_rest.find_first_not_of(" \t\r\n")); }

  std::string_view take_word() { return take(leading_word(m_rest).size()); }

  /// Takes the text before `end`, and `end`. If there is no `end`, takes all and gives nothing.
  std::optional<std::string_view> take_through(std::string_view end) {
    const std::string_view before = take(m_rest.find(end));
    return consume(end) ? std::optional(before) : std::nullopt;
  }

 private:
  std::string_view m_rest;
  int m_line = 1;
};

}  // namespace assay
