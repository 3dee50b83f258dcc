#include "ecosystems/dotnet/scan/csharp_scanner.hpp"

#include "ecosystems/dotnet/scan/attributes.hpp"

namespace assay::dotnet {
namespace {

constexpr std::size_t k_max_type_parameter_tokens = 100;

class CSharpScanner {
 public:
  explicit CSharpScanner(std::string_view text) : m_tokens(text, Language::csharp) {}

  FileScan scan() {
    std::vector<Declaration> classes = members(0, m_tokens.size(), "");
    std::ranges::move(classes, std::back_inserter(m_namespaces));
    return {.declarations = std::move(m_namespaces), .parsed = m_tokens.is_whole()};
  }

 private:
  /// A member up to its body, or to whatever else ends its heading.
  struct Heading {
    Attributes attributes;
    /// Indexes of tokens. 0 is none.
    std::size_t keyword = 0;
    std::size_t method = 0;
    std::size_t end = 0;
    bool is_abstract = false;
    bool has_base = false;
  };

  /// The name of a method whose parameters open at `index`, or 0 if that is a tuple type.
  [[nodiscard]] std::size_t method_before(std::size_t index) const {
    std::size_t at = index - 1;
    for (int depth = 0;
         m_tokens[at].type != Token::Type::end && (depth > 0 || m_tokens[at].is(">")); --at) {
      if (index - at > k_max_type_parameter_tokens) {
        return 0;
      }
      depth += (m_tokens[at].is(">") ? 1 : 0) - (m_tokens[at].is("<") ? 1 : 0);
    }
    const Token& name = m_tokens[at];
    const bool is_modifier =
        name.is("public") || name.is("static") || name.is("internal") || name.is("async");
    return name.is_name() && !is_modifier ? at : 0;
  }

  [[nodiscard]] Heading heading_at(std::size_t at, std::size_t end) const {
    Heading heading;
    for (; m_tokens[at].is("["); at = m_tokens.after(at)) {
      heading.attributes.take(m_tokens, at);
    }
    for (; at < end; at = m_tokens.after(at)) {
      const Token& token = m_tokens[at];
      if (token.is("{") || token.is(";") || token.is("=>") || token.is("=")) {
        break;
      }
      heading.is_abstract = heading.is_abstract || token.is("abstract") || token.is("interface");
      heading.has_base = heading.has_base || token.is(":");
      if (heading.keyword != 0 || heading.method != 0) {
        continue;
      }
      const bool starts_type =
          token.is("class") || token.is("struct") || token.is("namespace") ||
          (token.is("record") && !m_tokens[at + 1].is("class") && !m_tokens[at + 1].is("struct"));
      if (starts_type && m_tokens[at + 1].is_name()) {
        heading.keyword = at + 1;
      } else if (token.is("(")) {
        heading.method = method_before(at);
      }
    }
    heading.end = at;
    return heading;
  }

  /// The index of a member's last token.
  [[nodiscard]] std::size_t last_of(const Heading& heading, std::size_t end) const {
    std::size_t at = heading.end;
    if (m_tokens[at].is("{")) {
      return m_tokens[at].partner;
    }
    while (at < end && !m_tokens[at].is(";")) {
      at = m_tokens.after(at);
    }
    return at;
  }

  std::vector<Declaration> members(std::size_t at, std::size_t end, const std::string& space) {
    std::vector<Declaration> found;
    while (at < end) {
      const Heading heading = heading_at(at, end);
      std::size_t last = last_of(heading, end);
      if (heading.keyword != 0 && m_tokens[heading.keyword - 1].is("namespace")) {
        // One that has the whole file has no other inside it.
        if (!m_tokens[heading.end].is(";") || space.empty()) {
          last = m_tokens[heading.end].is(";") ? end : last;
          take_namespace(heading, last, space);
        }
      } else if (heading.keyword != 0) {
        add_member(found, class_of(heading, last), heading.has_base && !heading.is_abstract);
      } else if (heading.method != 0 && heading.attributes.mark_a_test()) {
        add_member(found, heading.attributes.declare(Kind::test, m_tokens[heading.method],
                                                     m_tokens[last].line));
      }
      at = last + 1;
    }
    drop_overloads(found);
    return found;
  }

  void take_namespace(const Heading& heading, std::size_t last, std::string space) {
    space += space.empty() ? "" : ".";
    for (std::size_t at = heading.keyword; at < heading.end; ++at) {
      space += m_tokens[at].value;
    }
    Declaration declaration{.key = space,
                            .kind = Kind::group,
                            .line = m_tokens[heading.keyword].line,
                            .end_line = m_tokens[last].line,
                            .children = members(heading.end + 1, last, space)};
    std::erase_if(declaration.children, [](const auto& each) { return each.kind != Kind::group; });
    add_member(m_namespaces, std::move(declaration));
  }

  /// The tests of an abstract class run in the classes that derive from it.
  Declaration class_of(const Heading& heading, std::size_t last) {
    Declaration declaration =
        heading.attributes.declare(Kind::group, m_tokens[heading.keyword], m_tokens[last].line);
    declaration.children = members(heading.end + 1, last, ".");
    std::erase_if(declaration.children,
                  [&](const auto& each) { return heading.is_abstract && each.kind == Kind::test; });
    return declaration;
  }

  Tokens m_tokens;
  std::vector<Declaration> m_namespaces;
};

}  // namespace

FileScan scan_csharp(std::string_view text) {
  return CSharpScanner(text).scan();
}

}  // namespace assay::dotnet
