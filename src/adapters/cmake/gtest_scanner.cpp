#include "adapters/cmake/gtest_scanner.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/text_cursor.hpp"

namespace assay::cmake {
namespace {

/// Words and single punctuation marks, without comments, literals and directives.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : m_in(text) {}

  [[nodiscard]] int line() const { return m_in.line(); }
  [[nodiscard]] bool has_alternatives() const { return m_has_alternatives; }
  [[nodiscard]] bool is_cut_short() const { return m_is_cut_short; }

  /// Empty at the end.
  std::string_view next() {
    for (m_in.skip_spaces(); !m_in.at_end(); m_in.skip_spaces()) {
      if (const std::string_view token = take_token(); !token.empty() && m_disabled_depth == 0) {
        return token;
      }
    }
    return {};
  }

 private:
  std::string_view take_token() {
    const std::string_view word = m_in.take_word();
    if (is_one_of(word, {"R", "LR", "uR", "UR", "u8R"}) && m_in.consume("\"")) {
      skip_through(fmt::format("){}\"", m_in.take_through("(").value_or("")));
      return {};
    }
    if (!word.empty()) {
      // 1'000 holds no character literal.
      while (is_digit(word[0]) && m_in.consume("'")) {
        m_in.take_word();
      }
      return word;
    }
    const std::string_view mark = m_in.take(1);
    if (mark == "\"" || mark == "'") {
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
  int m_disabled_depth = 0;
  bool m_has_alternatives = false;
  bool m_is_cut_short = false;
};

class Scanner {
 public:
  Scanner(std::string_view text, FileScan& scan) : m_tokens(text), m_scan(scan) {}

  void scan() {
    for (advance(); !m_token.empty();) {
      const bool has_instances = is_one_of(m_token, {"TEST_P", "TYPED_TEST", "TYPED_TEST_P"});
      if (has_instances || is_one_of(m_token, {"TEST", "TEST_F", "GTEST_TEST", "GTEST_TEST_F"})) {
        take_macro(has_instances);
      } else {
        advance();
      }
    }
    // The branches of an `#if` need not balance when they are all read.
    m_scan.parsed = !m_tokens.is_cut_short() && (m_depth == 0 || m_tokens.has_alternatives());
  }

 private:
  void advance() {
    m_token = m_tokens.next();
    if (m_token == "{" || m_token == "(") {
      ++m_depth;
    } else if (m_token == "}" || m_token == ")") {
      --m_depth;
    }
    if (m_body != nullptr && !m_token.empty()) {
      m_body->end_line = m_tokens.line();
      m_body = m_token == "}" && m_depth <= m_outer_depth ? nullptr : m_body;
    }
  }

  /// Advances over the token if it is `mark`.
  bool accept(std::string_view mark) {
    if (m_token != mark) {
      return false;
    }
    advance();
    return true;
  }

  std::string_view accept_name() {
    const std::string_view name = leading_word(m_token);
    return !name.empty() && accept(name) ? name : "";
  }

  void take_macro(bool has_instances) {
    const int line = m_tokens.line();
    if (m_body != nullptr) {
      m_body->end_line = std::max(m_body->line, line - 1);  // Its closing brace is missing.
      m_body = nullptr;
    }
    m_outer_depth = m_depth;
    advance();
    const std::string_view suite = accept("(") ? accept_name() : "";
    const std::string_view name = accept(",") ? accept_name() : "";
    if (suite.empty() || name.empty() || !accept(")") || m_token == ";" ||
        !m_seen.insert(fmt::format("{}.{}", suite, name)).second) {
      return;
    }
    const auto [index, is_new] = m_suites.try_emplace(suite, m_scan.declarations.size());
    if (is_new) {
      m_scan.declarations.push_back({.key = std::string(suite), .kind = Kind::group, .line = line});
    }
    m_body = &m_scan.declarations[index->second].children.emplace_back(
        Declaration{.key = std::string(name),
                    .line = line,
                    .end_line = line,
                    .covers_children = has_instances});
  }

  Tokens m_tokens;
  FileScan& m_scan;
  std::string_view m_token;
  int m_depth = 0;
  /// The test whose body is being read, and the depth around it.
  Declaration* m_body = nullptr;
  int m_outer_depth = 0;
  std::unordered_map<std::string_view, std::size_t> m_suites;
  std::unordered_set<std::string> m_seen;
};

}  // namespace

FileScan scan_gtest_file(const std::string& file, std::string_view text) {
  FileScan scan{.file = file, .floating = true};
  if (contains(text, "TEST")) {
    Scanner(text, scan).scan();
  }
  return scan;
}

}  // namespace assay::cmake
