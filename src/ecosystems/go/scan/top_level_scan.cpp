#include "ecosystems/go/scan/top_level_scan.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::go {
namespace {

constexpr std::array<bool, 256> k_is_notable = [] {
  std::array<bool, 256> notable{};
  for (const char c : std::string_view("\n\"'`/()[]{}")) {
    notable.at(static_cast<unsigned char>(c)) = true;
  }
  return notable;
}();

class Outliner {
 public:
  explicit Outliner(std::string_view source) : m_source(source), m_outline{.source = source} {}

  Outline outline() {
    while (m_at < m_source.size()) {
      step_at_top_level();
    }
    m_outline.balanced = m_outline.balanced && !m_outline.package.empty();
    return std::move(m_outline);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return m_source.substr(m_at); }

  void step_at_top_level() {
    const char c = m_source[m_at];
    if (c == '\n' || c == ';') {
      m_line += c == '\n' ? 1 : 0;
      m_at_statement = m_at_statement || m_can_end;
      ++m_at;
      return;
    }
    if (c == ' ' || c == '\t' || c == '\r') {
      ++m_at;
      return;
    }
    if (const std::size_t start = m_at; skip_comment()) {
      std::string_view comment = m_source.substr(start, m_at - start);
      if (m_outline.package.empty() && consume(comment, "//go:build ")) {
        m_outline.constraint = trim(comment);
      }
      return;
    }
    m_can_end = skip_token(c);
    if (!m_outline.items.empty()) {
      Item& item = m_outline.items.back();
      item.text = {item.text.begin(), m_source.begin() + m_at};
      item.end_line = m_line;
    }
  }

  /// Returns whether a statement can end after the token.
  bool skip_token(char c) {
    const bool starts_statement = std::exchange(m_at_statement, false);
    if (is_word_byte(c)) {
      const std::string_view word = leading_word(rest());
      if (starts_statement || starts_function()) {
        start_item(word);
      }
      m_at += word.size();
    } else if (c == '(' || c == '[' || c == '{') {
      const std::size_t start = m_at;
      skip_brackets();
      if (c == '{' && !m_outline.items.empty()) {
        m_outline.items.back().last_block = m_source.substr(start, m_at - start);
      }
    } else if (c == '"' || c == '\'' || c == '`') {
      skip_string(c);
    } else {
      m_outline.balanced = m_outline.balanced && c != ')' && c != ']' && c != '}';
      ++m_at;
      return false;
    }
    return true;
  }

  void start_item(std::string_view keyword) {
    const std::string_view name = leading_word(trim(rest().substr(keyword.size(), 1024)));
    if (keyword == "package") {
      m_outline.package = name;
    } else {
      m_outline.items.push_back(
          {.keyword = keyword, .name = name, .text = keyword, .line = m_line});
    }
  }

  /// `func Name` and `func (s *T) Name(` can only be declarations. That gives a way back from an
  /// unclosed bracket.
  [[nodiscard]] bool starts_function() const {
    if (m_at == 0 || m_source[m_at - 1] != '\n' || !rest().starts_with("func ")) {
      return false;
    }
    static const Regex method(R"(^func \(\w+ \*\w+\) [A-Z]\w*\()");
    return !leading_word(rest().substr(5, 1)).empty() || method.found_in(rest().substr(0, 256));
  }

  void skip_brackets() {
    for (int depth = 0; m_at < m_source.size();) {
      const char c = m_source[m_at];
      if (!k_is_notable[static_cast<unsigned char>(c)]) {
        ++m_at;
      } else if (c == '"' || c == '\'' || c == '`') {
        skip_string(c);
      } else if (c == '/') {
        skip_inner_comment();
      } else if (c == '\n') {
        ++m_at;
        if (starts_function()) {
          --m_at;
          break;
        }
        ++m_line;
      } else {
        ++m_at;
        depth += c == '(' || c == '[' || c == '{' ? 1 : -1;
        if (depth == 0) {
          return;
        }
      }
    }
    m_outline.balanced = false;
  }

  void skip_string(char quote) {
    if (quote == '`') {
      skip_past("`", 1);
      return;
    }
    for (++m_at; m_at < m_source.size() && m_source[m_at] != '\n'; ++m_at) {
      if (m_source[m_at] == quote) {
        ++m_at;
        return;
      }
      m_at += m_source[m_at] == '\\' && rest().size() > 1 && m_source[m_at + 1] != '\n' ? 1 : 0;
    }
    m_outline.balanced = false;
  }

  void skip_past(std::string_view closer, std::size_t opener_size) {
    m_at += opener_size;
    const auto found = rest().find(closer);
    m_outline.balanced = m_outline.balanced && found != std::string_view::npos;
    const std::size_t end = std::min(found, rest().size());
    m_line += static_cast<int>(std::ranges::count(rest().substr(0, end), '\n'));
    m_at = std::min(m_at + end + closer.size(), m_source.size());
  }

  bool skip_comment() {
    if (rest().starts_with("//")) {
      m_at = std::min(m_source.find('\n', m_at), m_source.size());
      return true;
    }
    if (rest().starts_with("/*")) {
      skip_past("*/", 2);
      return true;
    }
    return false;
  }

  /// Groups comments as go/parser does: one that follows code on its line stands alone.
  void skip_inner_comment() {
    const std::size_t start = m_at;
    if (!skip_comment()) {
      ++m_at;
      return;
    }
    if (m_outline.items.empty()) {
      return;
    }
    std::string_view& group = m_outline.items.back().last_comments;
    const char* begin = m_source.data() + start;
    const std::string_view gap =
        group.empty() ? "none" : std::string_view(group.data() + group.size(), begin);
    if (trim(gap).empty() && std::ranges::count(gap, '\n') <= (m_group_follows_code ? 0 : 1)) {
      begin = group.data();
    } else {
      m_group_follows_code = m_source[m_source.find_last_not_of(" \t", start - 1)] != '\n';
    }
    group = {begin, m_source.data() + m_at};
  }

  std::string_view m_source;
  std::size_t m_at = 0;
  int m_line = 1;
  bool m_at_statement = true;
  bool m_can_end = false;
  bool m_group_follows_code = false;
  Outline m_outline;
};

}  // namespace

Outline outline_of(std::string_view source) {
  return Outliner(source).outline();
}

}  // namespace assay::go
