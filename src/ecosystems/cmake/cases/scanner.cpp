#include "ecosystems/cmake/cases/scanner.hpp"

#include <map>
#include <optional>

#include "ecosystems/cmake/project/tokens.hpp"

namespace assay::cmake {
namespace {

constexpr std::size_t k_max_nesting = 100;

bool is_string(std::string_view token) {
  return token.size() > 1 && token.ends_with('"');
}

/// Nothing if it has an escape that is not worth knowing.
std::optional<std::string> value_of_string(std::string_view literal) {
  if (!literal.starts_with('"')) {
    const std::size_t open = literal.find('(');
    const std::size_t close = literal.rfind(')');
    return open < close ? std::optional<std::string>(literal.substr(open + 1, close - open - 1))
                        : std::nullopt;
  }
  std::string value;
  for (std::string_view rest = literal.substr(1, literal.size() - 2); !rest.empty();) {
    if (consume(rest, "\\t")) {
      value += '\t';
    } else if (consume(rest, "\\") && rest.find_first_of(R"(\"'?)") != 0) {
      return std::nullopt;
    } else {
      value += rest.front();
      rest.remove_prefix(1);
    }
  }
  return value;
}

class CaseScanner {
 public:
  CaseScanner(Tokens& tokens, std::span<const CaseMacro> macros, std::string_view prefix)
      : m_tokens(tokens), m_macros(macros), m_prefix(prefix) {}

  std::vector<Declaration> scan() {
    for (advance(); !m_token.empty();) {
      std::string_view word = m_token;
      consume(word, m_prefix);
      if (const auto macro = std::ranges::find(m_macros, word, &CaseMacro::name);
          macro != m_macros.end()) {
        take_macro(*macro);
      } else {
        advance();
      }
    }
    while (!m_open.empty()) {
      close_innermost();
    }
    return std::move(m_found);
  }

 private:
  struct Open {
    Declaration declaration;
    CaseMacro::Role role;
    /// Around its body.
    int depth = 0;
  };

  void advance() {
    m_token = m_tokens.next();
    while (m_token == "}" && !m_open.empty() && m_tokens.depth() <= m_open.back().depth) {
      close_innermost();
    }
  }

  void close_innermost() {
    Declaration declaration = std::move(m_open.back().declaration);
    declaration.end_line = m_tokens.line();
    m_open.pop_back();
    std::vector<Declaration>& siblings =
        m_open.empty() ? m_found : m_open.back().declaration.children;
    siblings.push_back(std::move(declaration));
  }

  /// Reads up to the closing parenthesis. Nothing if the name is not made of strings alone.
  std::optional<std::string> take_name(int wanted) {
    const int inside = m_tokens.depth();
    std::optional<std::string> name;
    bool is_plain = true;
    int argument = 0;
    for (advance(); !m_token.empty() && m_tokens.depth() >= inside; advance()) {
      // doctest's decorators follow a star.
      if (m_tokens.depth() == inside && (m_token == "," || (m_token == "*" && name))) {
        ++argument;
      } else if (argument == wanted) {
        const auto part = is_string(m_token) ? value_of_string(m_token) : std::nullopt;
        is_plain = is_plain && part;
        name = name.value_or("") + part.value_or("");
      }
    }
    return is_plain ? name : std::nullopt;
  }

  void take_macro(const CaseMacro& macro) {
    using Role = CaseMacro::Role;
    const int line = m_tokens.line();
    advance();
    if (m_token != "(") {
      return;
    }
    const std::optional<std::string> name = take_name(macro.argument);
    const int depth = m_tokens.depth();
    advance();
    const bool is_in_test = !m_open.empty() && m_open.back().role != Role::suite;
    if (m_token != "{" || m_open.size() >= k_max_nesting ||
        (macro.role == Role::section && !is_in_test)) {
      return;
    }
    // An earlier test lacks its closing brace.
    while (macro.role != Role::section && !m_open.empty() && m_open.back().role != Role::suite) {
      close_innermost();
    }
    const std::string key(trim(fmt::format("{}{}", macro.title, name.value_or(""))));
    m_open.push_back({{.key = key,
                       .kind = macro.role == Role::suite ? Kind::group : Kind::test,
                       .line = line,
                       .computed = !name || key.empty(),
                       .covers_children = macro.role == Role::test_template,
                       .encloses = macro.role == Role::suite},
                      macro.role,
                      depth});
  }

  Tokens& m_tokens;
  std::span<const CaseMacro> m_macros;
  std::string_view m_prefix;
  std::string_view m_token;
  std::vector<Open> m_open;
  std::vector<Declaration> m_found;
};

std::size_t size_of(const Declaration& declaration) {
  std::size_t size = 1;
  for (const Declaration& child : declaration.children) {
    size += size_of(child);
  }
  return size;
}

/// Takes the tests out of suites whose names are not known, where they would not show.
void add_flattened(std::vector<Declaration> declarations, std::vector<Declaration>& found) {
  for (Declaration& declaration : declarations) {
    if (declaration.kind == Kind::group && declaration.computed) {
      add_flattened(std::move(declaration.children), found);
    } else if (!declaration.computed) {
      // The instances of a template are its children, and their sections are learned by running.
      if (declaration.covers_children) {
        declaration.children.clear();
      }
      found.push_back(std::move(declaration));
    }
  }
}

}  // namespace

void scan_cases(FileScan& found, std::string_view text, std::span<const CaseMacro> macros,
                std::string_view prefix) {
  if (!contains(text, "TEST_CASE") && !contains(text, "SCENARIO")) {
    return;
  }
  Tokens tokens(text, true);
  std::vector<Declaration> own;
  add_flattened(CaseScanner(tokens, macros, prefix).scan(), own);
  found.parsed = found.parsed && tokens.is_well_formed();
  std::map<int, std::size_t> earlier_by_line;
  for (std::size_t index = 0; index < found.declarations.size(); ++index) {
    earlier_by_line[found.declarations[index].line] = index;
  }
  for (Declaration& declaration : own) {
    const auto after = earlier_by_line.upper_bound(declaration.line);
    Declaration* around =
        after == earlier_by_line.begin() ? nullptr : &found.declarations[std::prev(after)->second];
    if (around == nullptr || around->end_line < declaration.line) {
      found.declarations.push_back(std::move(declaration));
    } else if (around->key == declaration.key && size_of(declaration) > size_of(*around)) {
      *around = std::move(declaration);
    }
  }
}

}  // namespace assay::cmake
