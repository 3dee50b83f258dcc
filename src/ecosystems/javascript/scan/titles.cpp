#include "ecosystems/javascript/scan/titles.hpp"

#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"
#include "model/tree/declaration.hpp"

namespace assay::javascript {
namespace {

/// Past this many `+`, the rest of a title is a gap.
constexpr int k_max_depth = 100;

void append_escape(std::string_view escape, std::string& text) {
  constexpr std::string_view k_letters = "bfnrtv";
  constexpr std::string_view k_meanings = "\b\f\n\r\t\v";
  escape.remove_prefix(1);
  if (const auto simple = k_letters.find(escape.front()); simple != std::string_view::npos) {
    text += k_meanings[simple];
  } else if (escape.size() > 1 &&
             (consume(escape, "u{") || consume(escape, "u") || consume(escape, "x"))) {
    append_utf8(text, parse_int(leading_word(escape), 16).value_or(0xFFFD));
  } else if (escape.front() != '\n' && escape.front() != '\r') {
    text += escape;
  }
}

class TitleBuilder {
 public:
  explicit TitleBuilder(bool is_format) : m_is_format(is_format) {}

  Title take() { return {std::move(m_text), m_has_gap ? std::move(m_pattern) : ""}; }

  void add(syntax::Node expression, int depth) {
    const std::string_view type = expression.type();
    if (type == "string" || type == "template_string") {
      add_parts(expression);
    } else if (type == "parenthesized_expression" && depth < k_max_depth) {
      add(expression.first_child(), depth + 1);
    } else if (type == "binary_expression" && depth < k_max_depth &&
               expression.field("operator").text() == "+") {
      add(expression.field("left"), depth + 1);
      add(expression.field("right"), depth + 1);
    } else {
      add_gap(fmt::format("${{{}}}", expression.text()));
    }
  }

 private:
  void add_parts(syntax::Node string) {
    static const Regex surrogate_or_octal(R"(^\\(u[dD][89a-fA-F]|\d))");
    std::string literal;
    for (const syntax::Node& part : string.children()) {
      if (part.type() == "string_fragment") {
        literal += replace_all(part.text(), "\r\n", "\n");
      } else if (part.type() == "escape_sequence" && !surrogate_or_octal.found_in(part.text())) {
        append_escape(part.text(), literal);
      } else {
        add_literal(std::exchange(literal, {}));
        add_gap(part.text());
      }
    }
    add_literal(literal);
  }

  void add_literal(std::string_view text) {
    static const Regex specifier(R"(%[sdifjoOc#$%]|\$[\w.]*\w)");
    while (const auto match = m_is_format ? specifier.find(text) : std::nullopt) {
      const std::string_view before(text.begin(), match->at(0).begin());
      m_text += before;
      m_pattern += before;
      add_gap(match->at(0));
      text.remove_prefix(before.size() + match->at(0).size());
    }
    m_text += text;
    m_pattern += text;
  }

  void add_gap(std::string_view shown) {
    m_text += shown;
    m_pattern += Declaration::k_any_text;
    m_has_gap = true;
  }

  bool m_is_format;
  std::string m_text;
  std::string m_pattern;
  bool m_has_gap = false;
};

}  // namespace

Title title_of(syntax::Node expression, bool is_format) {
  TitleBuilder builder(is_format);
  builder.add(expression, 0);
  return builder.take();
}

}  // namespace assay::javascript
