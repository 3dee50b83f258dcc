#include "ecosystems/dotnet/scan/fsharp_scanner.hpp"

#include <algorithm>
#include <set>

#include "ecosystems/dotnet/scan/attributes.hpp"
#include "ecosystems/dotnet/scan/expecto_scanner.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_max_module_depth = 100;

bool is_modifier(const Token& token) {
  return token.type == Token::Type::word &&
         is_one_of(token.value,
                   {"rec", "inline", "private", "public", "internal", "static", "mutable", "val"});
}

class FSharpScanner {
 public:
  explicit FSharpScanner(std::string_view text)
      : m_tokens(text, Language::fsharp), m_expecto(m_tokens) {}

  FileScan scan() {
    FileScan scan{.parsed = m_tokens.is_whole()};
    for (std::size_t at = 0; at < m_tokens.size();) {
      at = take_section(at, scan.declarations);
    }
    std::ranges::move(m_expecto.take_declarations(), std::back_inserter(scan.declarations));
    return scan;
  }

 private:
  /// A declaration up to its name. The numbers are indexes of tokens.
  struct Heading {
    Attributes attributes;
    std::size_t keyword = 0;
    /// The last part of a name with dots.
    std::size_t name = 0;
    /// The parts before it.
    std::string qualifier;
    /// Of the first token on the keyword's line.
    int indent = 0;
  };

  std::size_t skip_prefixes(std::size_t at, Attributes& attributes) const {
    for (;; at = m_tokens.after(at)) {
      if (m_tokens[at].is("[") && m_tokens[at + 1].is("<")) {
        attributes.take(m_tokens, at);
      } else if (!is_modifier(m_tokens[at])) {
        return at;
      }
    }
  }

  [[nodiscard]] Heading heading_at(std::size_t at) const {
    Heading heading;
    heading.keyword = skip_prefixes(at, heading.attributes);
    heading.indent = m_tokens[heading.keyword].indent;
    heading.name = skip_prefixes(heading.keyword + 1, heading.attributes);
    for (; m_tokens[heading.name + 1].is(".") && m_tokens[heading.name + 2].is_name();
         heading.name += 2) {
      heading.qualifier += (heading.qualifier.empty() ? "" : ".") + m_tokens[heading.name].value;
    }
    return heading;
  }

  /// The first token that is not indented further than the declaration.
  [[nodiscard]] std::size_t end_of(const Heading& heading, std::size_t limit) const {
    std::size_t at = m_tokens.after(heading.keyword);
    while (at < limit && (!m_tokens[at].starts_line() || m_tokens[at].column > heading.indent)) {
      at = m_tokens.after(at);
    }
    return std::min(at, limit);
  }

  /// A namespace, or a module that has the whole file. Gives the index after it.
  std::size_t take_section(std::size_t at, std::vector<Declaration>& declarations) {
    const Heading heading = heading_at(at);
    const Token& name = m_tokens[heading.name];
    const bool is_namespace = m_tokens[heading.keyword].is("namespace");
    const bool is_module =
        m_tokens[heading.keyword].is("module") && !m_tokens[heading.name + 1].is("=");
    const std::size_t start = is_namespace || is_module ? heading.name + 1 : at;
    std::size_t end = start;
    while (end < m_tokens.size() && !m_tokens[end].is("namespace")) {
      end = m_tokens.after(end);
    }
    std::vector<Declaration> found = members(start, end, 0);
    const int end_line = m_tokens[end - 1].end_line;
    std::string space = heading.qualifier;
    if (is_module) {
      Declaration module = heading.attributes.declare(Kind::group, name, end_line);
      module.children = std::exchange(found, {});
      add_member(found, std::move(module));
    } else if (is_namespace && !name.is("global")) {
      space += (space.empty() ? "" : ".") + name.value;
    } else if (!is_namespace) {
      // The module of such a file is named after it, which only the runner knows.
      found.clear();
    }
    if (space.empty()) {
      std::ranges::move(found, std::back_inserter(declarations));
    } else {
      add_member(declarations, {.key = space,
                                .kind = Kind::group,
                                .line = name.line,
                                .end_line = end_line,
                                .children = std::move(found)});
    }
    return std::max(end, at + 1);
  }

  /// The index of the first token after a heading's `=`, or after its `with`.
  [[nodiscard]] std::size_t body_of(const Heading& heading, std::size_t end) const {
    std::size_t at = heading.name;
    while (at < end && !m_tokens[at].is("=") && !m_tokens[at].is("with")) {
      at = m_tokens.after(at);
    }
    return at + 1;
  }

  std::vector<Declaration> members(std::size_t at, std::size_t limit, int depth) {
    std::vector<Declaration> found;
    std::set<std::string> types;
    while (at < limit && depth < k_max_module_depth) {
      const Heading heading = heading_at(at);
      const std::size_t end = end_of(heading, limit);
      const Token& keyword = m_tokens[heading.keyword];
      const Token& name = m_tokens[std::min(heading.name, end - 1)];
      const int end_line = m_tokens[end - 1].end_line;
      const bool is_value = keyword.is("let") || keyword.is("member") || keyword.is("override");
      if (heading.attributes.mark_a_test() && heading.name < end && name.is_name() &&
          (is_value || keyword.is("and"))) {
        add_member(found, heading.attributes.declare(Kind::test, name, end_line));
      } else if (keyword.is("module") || keyword.is("type") || keyword.is("and")) {
        Declaration group = heading.attributes.declare(Kind::group, name, end_line);
        // The compiler renames a module that has a type's name.
        const bool is_first = types.insert(group.key).second;
        group.key += keyword.is("module") && !is_first ? "Module" : "";
        group.children = members(body_of(heading, end), end, depth + 1);
        if (!heading.attributes.has("AbstractClass") || heading.attributes.has("Sealed")) {
          add_member(found, std::move(group), m_tokens[body_of(heading, end)].is("inherit"));
        }
      } else {
        m_expecto.take_binding({.name = is_value ? name.value : "",
                                .is_marked = heading.attributes.has("Tests") ||
                                             heading.attributes.has("FTests") ||
                                             heading.attributes.has("PTests"),
                                .begin = is_value ? body_of(heading, end) : heading.keyword,
                                .end = end});
      }
      at = std::max(end, at + 1);
    }
    drop_overloads(found);
    return found;
  }

  Tokens m_tokens;
  ExpectoScanner m_expecto;
};

}  // namespace

FileScan scan_fsharp(std::string_view text) {
  return FSharpScanner(text).scan();
}

}  // namespace assay::dotnet
