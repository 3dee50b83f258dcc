#pragma once

#include <string_view>

#include "base/result.hpp"
#include "base/text/text.hpp"
#include "base/text/text_cursor.hpp"

namespace assay::cmake {

/// The words and single punctuation marks of C++, without comments and directives. Of the
/// literals, only strings come, and only if they are asked for, each as it is written.
class Tokens {
 public:
  explicit Tokens(std::string_view text, bool keeps_strings = false)
      : m_in(text), m_keeps_strings(keeps_strings) {}

  [[nodiscard]] int line() const { return m_in.line(); }
  /// How many braces and parentheses are open after the last token.
  [[nodiscard]] int depth() const { return m_depth; }
  /// At the end. The branches of an `#if` need not balance when they are all read.
  [[nodiscard]] bool is_well_formed() const {
    return !m_is_cut_short && (m_depth == 0 || m_has_alternatives);
  }

  /// Empty at the end.
  std::string_view next() {
    for (m_in.skip_spaces(); !m_in.at_end(); m_in.skip_spaces()) {
      if (const std::string_view token = take_token(); !token.empty() && m_disabled_depth == 0) {
        m_depth += is_one_of(token, {"{", "("}) ? 1 : 0;
        m_depth -= is_one_of(token, {"}", ")"}) ? 1 : 0;
        return token;
      }
    }
    return {};
  }

 private:
  std::string_view take_token() {
    const std::string_view start = m_in.rest();
    const auto string_from_start = [&] {
      return m_keeps_strings ? start.substr(0, start.size() - m_in.rest().size()) : "";
    };
    const std::string_view word = m_in.take_word();
    if (is_one_of(word, {"R", "LR", "uR", "UR", "u8R"}) && m_in.consume("\"")) {
      skip_through(fmt::format("){}\"", m_in.take_through("(").value_or("")));
      return string_from_start();
    }
    if (!word.empty()) {
      // 1'000 holds no character literal.
      while (is_digit(word[0]) && m_in.consume("'")) {
        m_in.take_word();
      }
      return word;
    }
    const std::string_view mark = m_in.take(1);
    if (mark == "\"") {
      skip_line_until(mark);
      return string_from_start();
    }
    if (mark == "'") {
      skip_line_until(mark);
    } else if (mark == "#") {
      take_directive();
    } else if (mark == "/" && m_in.consume("/")) {
      skip_line_until("\n");
    } else if (mark == "/" && m_in.consume("*")) {
      skip_through("*/");
    } else {
      return mark;
    }
    return {};
  }

  void skip_through(std::string_view end) {
    m_is_cut_short = !m_in.take_through(end) || m_is_cut_short;
  }

  /// A backslash escapes the next character, a line's end included.
  void skip_line_until(std::string_view stop) {
    for (std::string_view c = m_in.take(1); !c.empty() && c != stop && c != "\n";
         c = m_in.take(1)) {
      if (c == "\\" && !m_in.consume("\r\n")) {
        m_in.take(1);
      }
    }
  }

  void take_directive() {
    m_in.take(m_in.rest().find_first_not_of(" \t"));
    const std::string_view name = m_in.take_word();
    const std::string_view condition =
        trim(m_in.rest().substr(0, m_in.rest().find_first_of("\n/")));
    const bool is_alternative = name == "else" || name.starts_with("elif");
    m_has_alternatives = m_has_alternatives || is_alternative;
    if (name.starts_with("if") && (m_disabled_depth > 0 || condition == "0")) {
      ++m_disabled_depth;
    } else if ((name == "endif" && m_disabled_depth > 0) ||
               (is_alternative && m_disabled_depth == 1)) {
      --m_disabled_depth;
    }
    skip_line_until("\n");
  }

  TextCursor m_in;
  bool m_keeps_strings;
  int m_disabled_depth = 0;
  int m_depth = 0;
  bool m_has_alternatives = false;
  bool m_is_cut_short = false;
};

}  // namespace assay::cmake
