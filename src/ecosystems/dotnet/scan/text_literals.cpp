#include "ecosystems/dotnet/scan/text_literals.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"
#include "model/tree/declaration.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_max_nested_texts = 20;

std::size_t run_length(std::string_view text, char c) {
  return std::min(text.find_first_not_of(c), text.size());
}

class TextReader {
 public:
  TextReader(TextCursor& cursor, Language language, int depth)
      : m_cursor(cursor), m_language(language), m_depth(depth) {
    const std::string_view prefix = cursor.take(cursor.rest().find('"'));
    m_dollars = std::ranges::count(prefix, '$');
    m_is_verbatim = contains(prefix, "@");
    const std::size_t quotes = m_is_verbatim ? 1 : run_length(cursor.rest(), '"');
    const std::size_t raw_quotes = language == Language::fsharp ? 3 : quotes;
    m_end = cursor.take(quotes < 3 ? 1 : raw_quotes);
  }

  bool read(std::string& value) {
    const bool is_raw = m_end.size() > 1;
    const bool is_one_line = m_language == Language::csharp && !is_raw && !m_is_verbatim;
    while (!m_cursor.at_end() && (!is_one_line || m_cursor.rest().front() != '\n')) {
      const char c = m_cursor.rest().front();
      if (m_is_verbatim && m_cursor.consume("\"\"")) {
        value += '"';
      } else if (m_cursor.consume(m_end)) {
        return true;
      } else if (c == '\\' && !is_raw && !m_is_verbatim) {
        read_escape(value);
      } else if (m_dollars == 1 && (m_cursor.consume("{{") || m_cursor.consume("}}"))) {
        value += c;
      } else if (m_dollars > 0 &&
                 run_length(m_cursor.rest().substr(0, m_dollars), '{') == m_dollars) {
        skip_hole();
        value += Declaration::k_any_text;
      } else if (c != '\r') {
        value += m_cursor.take(1);
      } else {
        m_cursor.take(1);
      }
    }
    return false;
  }

 private:
  void read_escape(std::string& value) {
    constexpr std::string_view k_letters = "ntrabfv\\\"'";
    constexpr std::string_view k_meanings = "\n\t\r\a\b\f\v\\\"'";
    const std::string_view escape = m_cursor.take(2);
    const char letter = escape.back();
    const std::size_t digits = letter == 'u' ? 4 : 8;
    if (const std::size_t index = k_letters.find(letter); index < k_letters.size()) {
      value += k_meanings[index];
    } else if (letter == '\n' || letter == '\r') {
      m_cursor.skip_spaces();
    } else if (const auto code = parse_int(m_cursor.rest().substr(0, digits), 16);
               code && (letter == 'u' || letter == 'U') && (*code < 0xD800 || *code > 0xDFFF)) {
      m_cursor.take(digits);
      append_utf8(value, *code);
    } else if (is_digit(letter) || contains("xuU", {&letter, 1})) {
      m_cursor.take_word();
      value += Declaration::k_any_text;
    } else {
      value += escape;
    }
  }

  void skip_hole() {
    int open = 0;
    do {
      std::string ignored;
      if (starts_text(m_cursor.rest()) && m_depth < k_max_nested_texts) {
        TextReader(m_cursor, m_language, m_depth + 1).read(ignored);
      } else if (!skip_character(m_cursor)) {
        const std::string_view c = m_cursor.take(1);
        open += (c == "{" ? 1 : 0) - (c == "}" ? 1 : 0);
      }
    } while (open > 0 && !m_cursor.at_end());
  }

  TextCursor& m_cursor;
  Language m_language;
  int m_depth;
  std::size_t m_dollars = 0;
  bool m_is_verbatim = false;
  std::string_view m_end;
};

}  // namespace

bool starts_text(std::string_view source) {
  constexpr std::size_t k_max_prefix = 8;
  const std::size_t prefix = source.substr(0, k_max_prefix).find_first_not_of("$@");
  return prefix < source.size() && source[prefix] == '"';
}

bool read_text(TextCursor& cursor, Language language, std::string& value) {
  return TextReader(cursor, language, 0).read(value);
}

bool skip_character(TextCursor& cursor) {
  constexpr std::size_t k_longest = 12;
  std::string_view rest = cursor.rest().substr(0, k_longest);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  if (rest.size() < 3 || rest[0] != '\'') {
    return false;
  }
  // In F#, a quote also starts the name of a type parameter.
  const std::size_t end =
      rest[1] == '\\' ? rest.find('\'', 3) : 1 + decode_utf8(rest.substr(1)).size;
  return end < rest.size() && rest[end] == '\'' && !cursor.take(end + 1).empty();
}

}  // namespace assay::dotnet
