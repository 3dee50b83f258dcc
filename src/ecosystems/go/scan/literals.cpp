#include "ecosystems/go/scan/literals.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace assay::go {
namespace {

/// `text` starts after the backslash.
bool consume_escape(std::string_view& text, std::string& value) {
  constexpr std::string_view k_letters = "abfnrtv\\\"";
  constexpr std::string_view k_meanings = "\a\b\f\n\r\t\v\\\"";
  if (text.empty()) {
    return false;
  }
  if (const auto simple = k_letters.find(text[0]); simple != std::string_view::npos) {
    value += k_meanings[simple];
    text.remove_prefix(1);
    return true;
  }
  std::size_t digits = 3;
  for (const auto& [prefix, count] : {std::pair{"x", 2}, {"u", 4}, {"U", 8}}) {
    if (digits == 3 && consume(text, prefix)) {
      digits = count;
    }
  }
  const auto number = parse_int(text.substr(0, digits), digits == 3 ? 8 : 16);
  if (!number || *number < 0 || *number > 0x10FFFF || text.size() < digits) {
    return false;
  }
  text.remove_prefix(digits);
  digits > 3 ? append_utf8(value, *number) : value.push_back(static_cast<char>(*number));
  return true;
}

}  // namespace

std::optional<std::string> unquote(std::string_view literal) {
  if (literal.size() < 2 || literal.front() != literal.back() ||
      (literal.front() != '"' && literal.front() != '`')) {
    return std::nullopt;
  }
  std::string_view text = literal.substr(1, literal.size() - 2);
  if (literal.front() == '`') {
    return replace_all(text, "\r", "");
  }
  std::string value;
  for (auto slash = text.find('\\'); slash != std::string_view::npos; slash = text.find('\\')) {
    value += text.substr(0, slash);
    text.remove_prefix(slash + 1);
    if (!consume_escape(text, value)) {
      return std::nullopt;
    }
  }
  return value.append(text);
}

}  // namespace assay::go
