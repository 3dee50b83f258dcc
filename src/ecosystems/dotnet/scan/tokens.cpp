#include "ecosystems/dotnet/scan/tokens.hpp"

#include <algorithm>

#include "base/text/regex.hpp"
#include "base/text/text_cursor.hpp"
#include "ecosystems/dotnet/scan/text_literals.hpp"

namespace assay::dotnet {
namespace {

/// More end the file. They are some 10 MB of code, and take 128 MB.
constexpr std::size_t k_max_tokens = 2'000'000;
/// It comes with code that is pasted from a page, and C# takes it for a space.
constexpr std::string_view k_hard_space = "\xC2\xA0";

class Lexer {
 public:
  Lexer(std::string_view source, Language language)
      : m_source(source), m_cursor(source), m_is_fsharp(language == Language::fsharp) {}

  /// False at the end.
  bool next(Token& token) {
    skip_trivia();
    if (m_cursor.at_end()) {
      return false;
    }
    const std::size_t offset = m_source.size() - m_cursor.rest().size();
    if (m_cursor.line() != m_line) {
      m_line = m_cursor.line();
      m_line_start = m_source.rfind('\n', offset) + 1;
      m_indent = static_cast<int>(offset - m_line_start);
    }
    token = {.line = m_line, .column = static_cast<int>(offset - m_line_start), .indent = m_indent};
    read(token);
    token.end_line = m_cursor.line();
    if (token.end_line != m_line) {
      // What follows a text of several lines does not start a line.
      m_line = token.end_line;
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const { return m_is_whole; }

 private:
  void skip_trivia() {
    for (m_cursor.skip_spaces();
         skip_comment() || skip_directive() || (!m_is_fsharp && m_cursor.consume(k_hard_space));
         m_cursor.skip_spaces()) {
    }
  }

  bool skip_comment() {
    if (m_cursor.consume("//")) {
      m_cursor.take_through("\n");
    } else if (!m_is_fsharp && m_cursor.consume("/*")) {
      m_is_whole = m_cursor.take_through("*/") && m_is_whole;
    } else if (m_is_fsharp && !m_cursor.rest().starts_with("(*)") && m_cursor.consume("(*")) {
      int depth = 1;
      while (depth > 0 && !m_cursor.at_end()) {
        if (m_cursor.consume("*)")) {
          --depth;
        } else if (m_cursor.consume("(*")) {
          depth += m_cursor.consume(")") ? 0 : 1;
        } else {
          m_cursor.take(1);
        }
      }
      m_is_whole = m_is_whole && depth == 0;
    } else {
      return false;
    }
    return true;
  }

  /// Only the first branch of a condition is read, as both could open the same bracket. The runner
  /// tells of the tests in the others.
  bool skip_directive() {
    if (m_cursor.line() == m_line || !m_cursor.rest().starts_with('#')) {
      return false;
    }
    static const Regex dead(R"(^#\s*(if\s+false\b|else|elif))");
    static const Regex branch(R"(^\s*#\s*(if|else|elif|endif))");
    const auto first = dead.find(take_line());
    const bool ends_at_else = first && first->at(1).starts_with("if");
    for (int depth = first ? 1 : 0; depth > 0 && !m_cursor.at_end();) {
      const auto groups = branch.find(take_line());
      const std::string_view word = groups ? groups->at(1) : "";
      if (word == "if") {
        ++depth;
      } else if (word == "endif" || (groups && ends_at_else && depth == 1)) {
        --depth;
      }
    }
    return true;
  }

  std::string_view take_line() {
    const std::string_view line = m_cursor.take(m_cursor.rest().find('\n'));
    m_cursor.take(1);
    return line;
  }

  void read(Token& token) {
    const Language language = m_is_fsharp ? Language::fsharp : Language::csharp;
    token.type = Token::Type::text;
    if (starts_text(m_cursor.rest())) {
      m_is_whole = read_text(m_cursor, language, token.value) && m_is_whole;
    } else if (skip_character(m_cursor)) {
      token.type = Token::Type::symbol;
    } else if (m_is_fsharp && m_cursor.consume("``")) {
      const std::string_view name = m_cursor.rest().substr(0, m_cursor.rest().find("``"));
      token.type = Token::Type::quoted_word;
      token.value = m_cursor.take(std::min(name.find_first_of("\r\n"), name.size()));
      m_is_whole = m_cursor.consume("``") && m_is_whole;
    } else if (const bool is_quoted = !m_is_fsharp && m_cursor.consume("@");
               is_quoted || is_word_byte(m_cursor.rest().front())) {
      token.type = is_quoted ? Token::Type::quoted_word : Token::Type::word;
      token.value = take_name();
      while (m_is_fsharp && m_cursor.consume("'")) {
        token.value += fmt::format("'{}", m_cursor.take_word());
      }
    } else {
      token.type = Token::Type::symbol;
      token.value = take_symbol();
    }
  }

  std::string_view take_name() {
    const std::string_view rest = m_cursor.rest();
    std::size_t size = 0;
    while (size < rest.size() && is_word_byte(rest[size]) &&
           (m_is_fsharp || !rest.substr(size).starts_with(k_hard_space))) {
      ++size;
    }
    return m_cursor.take(size);
  }

  std::string_view take_symbol() {
    const std::string_view pair = m_cursor.rest().substr(0, 2);
    // `[<` and `>]` are not among them: that `[` and `]` still pair up is all that counts.
    const bool is_pair = pair == "=>" || (m_is_fsharp && is_one_of(pair, {"|>", "<|"}));
    return m_cursor.take(is_pair ? 2 : 1);
  }

  std::string_view m_source;
  TextCursor m_cursor;
  bool m_is_fsharp;
  int m_line = 0;
  std::size_t m_line_start = 0;
  int m_indent = 0;
  bool m_is_whole = true;
};

}  // namespace

Tokens::Tokens(std::string_view source, Language language) {
  Lexer lexer(source, language);
  for (Token token; m_tokens.size() < k_max_tokens && lexer.next(token);) {
    token.partner = m_tokens.size();
    m_tokens.push_back(std::move(token));
  }
  m_is_whole = lexer.is_whole() && m_tokens.size() < k_max_tokens;
  pair_brackets();
  const int last_line = m_tokens.empty() ? 1 : m_tokens.back().end_line;
  m_tokens.push_back({.line = last_line, .end_line = last_line, .partner = m_tokens.size()});
}

void Tokens::pair_brackets() {
  constexpr std::string_view k_openers = "([{";
  constexpr std::string_view k_closers = ")]}";
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < m_tokens.size(); ++index) {
    Token& token = m_tokens[index];
    if (token.type != Token::Type::symbol || token.value.size() != 1) {
      continue;
    }
    if (contains(k_openers, token.value)) {
      open.push_back(index);
      if (open.size() > k_max_depth) {
        m_tokens.resize(index + 1);
      }
    } else if (const std::size_t kind = k_closers.find(token.value); kind < k_closers.size()) {
      const auto opener = std::ranges::find(open.rbegin(), open.rend(), k_openers[kind],
                                            [&](std::size_t at) { return m_tokens[at].value[0]; });
      m_is_whole = m_is_whole && !open.empty() && opener == open.rbegin();
      if (opener != open.rend()) {
        token.partner = *opener;
        m_tokens[*opener].partner = index;
        open.erase(std::prev(opener.base()), open.end());
      }
    }
  }
  for (const std::size_t index : open) {
    m_is_whole = false;
    m_tokens[index].partner = m_tokens.size();
  }
}

}  // namespace assay::dotnet
