#include "ecosystems/cmake/project/script.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "base/text/text_cursor.hpp"

namespace assay::cmake {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : m_in(text) {}

  Script parse() {
    while (skip_blanks()) {
      const int line = m_in.line();
      const std::string_view name = m_in.take_word();
      if (name.empty()) {
        m_in.take(1);
      } else if (skip_blanks() && m_in.consume("(")) {
        Strings arguments = take_arguments();
        m_script.calls.push_back({lowercase(name), std::move(arguments), line, m_in.line()});
      }
    }
    return std::move(m_script);
  }

 private:
  /// Returns whether any text is left.
  bool skip_blanks() {
    while (m_in.skip_spaces(), m_in.consume("#")) {
      if (!take_bracketed()) {
        m_in.take_through("\n");
      }
    }
    return !m_in.at_end();
  }

  /// `[[text]]` or `[=[text]=]`.
  std::optional<std::string> take_bracketed() {
    const std::string_view rest = m_in.rest();
    const auto second = rest.find_first_not_of('=', 1);
    if (!rest.starts_with('[') || second == std::string_view::npos || rest[second] != '[') {
      return std::nullopt;
    }
    m_in.take(second + 1);
    const auto text = m_in.take_through("]" + std::string(second - 1, '=') + "]");
    m_script.complete = m_script.complete && text;
    return std::string(text.value_or(""));
  }

  /// Takes text up to one of `stops`, resolving escapes.
  std::string take_escaped(std::string_view stops) {
    std::string text;
    while (!m_in.at_end() && !contains(stops, m_in.rest().substr(0, 1))) {
      // It continues the line.
      if (m_in.consume("\\\n")) {
        continue;
      }
      const bool is_escaped = m_in.consume("\\");
      const std::string_view c = m_in.take(1);
      const auto control = is_escaped ? std::string_view("nrt").find(c) : std::string_view::npos;
      text += control < 3 ? std::string_view("\n\r\t").substr(control, 1) : c;
    }
    return text;
  }

  Strings take_arguments() {
    Strings arguments;
    for (int depth = 1; depth > 0;) {
      if (!skip_blanks()) {
        m_script.complete = false;
        break;
      }
      if (m_in.consume("(")) {
        ++depth;
      } else if (m_in.consume(")")) {
        --depth;
      } else if (auto bracketed = take_bracketed()) {
        arguments.push_back(std::move(*bracketed));
      } else if (m_in.consume("\"")) {
        arguments.push_back(take_escaped("\""));
        m_in.take(1);
      } else {
        arguments.push_back(take_escaped(" \t\r\n()#\""));
      }
    }
    return arguments;
  }

  TextCursor m_in;
  Script m_script;
};

}  // namespace

Script parse_script(std::string_view text) {
  return Parser(replace_all(text, "\r\n", "\n")).parse();
}

FileScan scan_list_file(const std::string& file, std::string_view text) {
  const Script script = parse_script(text);
  FileScan scan{.file = file, .parsed = script.complete};
  // A name that comes twice is in the branches of an `if`.
  std::unordered_set<std::string_view> seen;
  for (const Call& call : script.calls) {
    if (call.name != "add_test" || call.arguments.size() < 2) {
      continue;
    }
    const std::string& name = call.arguments[call.arguments[0] == "NAME" ? 1 : 0];
    if (!contains(name, "$") && seen.insert(name).second) {
      scan.declarations.push_back({.key = name, .line = call.line, .end_line = call.end_line});
    }
  }
  return scan;
}

}  // namespace assay::cmake
