#include "ecosystems/dotnet/scan/attributes.hpp"

#include <algorithm>
#include <unordered_set>

namespace assay::dotnet {

void Attributes::take(const Tokens& tokens, std::size_t index) {
  m_line = m_line == 0 ? tokens[index].line : m_line;
  for (std::size_t at = index + 1; at < tokens[index].partner; at = tokens.after(at)) {
    const Token& token = tokens[at];
    if (token.is_name() && !tokens[at + 1].is(".") && !tokens[at + 1].is(":")) {
      std::string& name = m_names.emplace_back(token.value);
      name.resize(name.size() - (name.ends_with("Attribute") ? sizeof("Attribute") - 1 : 0));
    } else if (token.is("(") && !m_names.empty()) {
      const std::string& name = m_names.back();
      for (std::size_t inner = at + 1; inner < token.partner; inner = tokens.after(inner)) {
        const bool is_named = tokens[inner - 2].is("DisplayName") && tokens[inner - 1].is("=") &&
                              (name.ends_with("Fact") || name.ends_with("TestMethod"));
        if (tokens[inner].type == Token::Type::text && (is_named || name == "DisplayName") &&
            (tokens[inner + 1].is(")") || tokens[inner + 1].is(","))) {
          m_display_name = tokens[inner].value;
        }
      }
    }
  }
}

bool Attributes::has(std::string_view name) const {
  return std::ranges::count(m_names, name) > 0;
}

bool Attributes::mark_a_test() const {
  return std::ranges::any_of(m_names, [](const std::string& name) {
    return name.ends_with("Fact") || name.ends_with("Theory") || name.ends_with("TestMethod") ||
           is_one_of(name, {"Test", "TestCase", "TestCaseSource", "Property"});
  });
}

Declaration Attributes::declare(Kind kind, const Token& name, int end_line) const {
  // TUnit puts a row's arguments in place of `$name`.
  const bool is_plain = kind == Kind::test && !contains(m_display_name, "$") &&
                        !contains(m_display_name, {&Declaration::k_any_text, 1});
  return {.key = name.value,
          .label = is_plain ? m_display_name : "",
          .kind = kind,
          .line = name.line,
          .end_line = end_line,
          .lines_above = m_line == 0 ? 0 : name.line - m_line,
          .description = std::string(has("Explicit") ? k_explicit : ""),
          .covers_children = kind == Kind::test,
          .encloses = kind == Kind::group};
}

void add_member(std::vector<Declaration>& members, Declaration member, bool inherits) {
  const bool is_group = member.kind == Kind::group;
  member.only_locates =
      is_group && std::ranges::all_of(member.children, &Declaration::only_locates);
  if (!is_group || inherits || !member.children.empty()) {
    members.push_back(std::move(member));
  }
}

void drop_overloads(std::vector<Declaration>& members) {
  std::unordered_set<std::string> seen;
  std::erase_if(members, [&](const Declaration& member) {
    return !seen.insert(member.key).second && member.kind != Kind::group;
  });
}

}  // namespace assay::dotnet
