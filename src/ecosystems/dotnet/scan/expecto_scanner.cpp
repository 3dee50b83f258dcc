#include "ecosystems/dotnet/scan/expecto_scanner.hpp"

#include <algorithm>

#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_max_list_depth = 100;
/// Lists that each hold the one before twice would otherwise fill the memory.
constexpr std::size_t k_max_copies = 100'000;

enum class Form : std::uint8_t { none, list, test, theory, wrapper };

Form form_of(const Token& token) {
  static const Regex forms(
      R"(^[efp]?test(?:(List|Label)|(Theory\w*)|(Sequenced\w*)|Async|Task|Case\w*|Property\w*)?$)");
  const auto groups = token.type == Token::Type::word && contains(token.value, "test")
                          ? forms.find(token.value)
                          : std::nullopt;
  if (!groups) {
    return Form::none;
  }
  if (!groups->at(1).empty()) {
    return Form::list;
  }
  if (!groups->at(2).empty()) {
    return Form::theory;
  }
  return groups->at(3).empty() ? Form::test : Form::wrapper;
}

/// Labels and the forms with a seed have no `f` and `p` forms.
Marker marker_in(std::string_view word) {
  if (word.starts_with('e') || word.ends_with("Label") || word.ends_with("StdGen")) {
    return Marker::impossible;
  }
  if (word.starts_with("test")) {
    return Marker::none;
  }
  return word.starts_with('f') ? Marker::focus : Marker::exclusion;
}

std::size_t count_declarations(const std::vector<Declaration>& declarations) {
  std::size_t count = declarations.size();
  for (const Declaration& each : declarations) {
    count += count_declarations(each.children);
  }
  return count;
}

int depth_below(const Declaration& declaration) {
  int depth = 0;
  for (const Declaration& child : declaration.children) {
    depth = std::max(depth, depth_below(child) + 1);
  }
  return depth;
}

/// Makes no node, but still locates any that a runner reports under its name.
void make_latent(Declaration& declaration) {
  if (!std::exchange(declaration.computed, true)) {
    declaration.pattern = declaration.key;
  }
}

/// `%d` before a gap is its format, and in the format of `sprintf` it is the gap.
std::string with_formats_as_gaps(std::string_view text) {
  static const Regex format(R"((?s)^(.*?)%(%|[-+0 ]*\d*(?:\.\d+)?[a-zA-Z]\x00?))");
  std::string pattern;
  while (const auto groups = format.find(text)) {
    pattern += groups->at(1);
    pattern += groups->at(2) == "%" ? '%' : Declaration::k_any_text;
    text.remove_prefix(groups->at(0).size());
  }
  return pattern.append(text);
}

}  // namespace

struct ExpectoScanner::Title {
  /// With gaps for what is only known at run time. Empty if nothing is known.
  std::string text;
  bool is_literal = false;
};

ExpectoScanner::Title ExpectoScanner::title_at(std::size_t at) const {
  const Token& token = m_tokens[at];
  if (token.type == Token::Type::text) {
    const bool has_gaps = contains(token.value, {&Declaration::k_any_text, 1});
    return {has_gaps ? with_formats_as_gaps(token.value) : token.value, !has_gaps};
  }
  if (!token.is("(")) {
    return {};
  }
  if (token.partner == at + 2) {
    return title_at(at + 1);
  }
  if (m_tokens[at + 1].is("sprintf") && m_tokens[at + 2].type == Token::Type::text) {
    return {with_formats_as_gaps(m_tokens[at + 2].value)};
  }
  const bool is_sum = m_tokens[at + 1].type == Token::Type::text && m_tokens[at + 2].is("+");
  return {is_sum ? m_tokens[at + 1].value + Declaration::k_any_text : ""};
}

/// By F#'s offside rule, a line that is not indented further starts something else.
std::size_t ExpectoScanner::end_of_call(std::size_t at, std::size_t limit) const {
  const Token& first = m_tokens[at];
  const bool is_piped = m_tokens[at - 1].is("|>");
  const auto ends = [&](const Token& token) {
    return token.is(";") || (is_piped && token.is("|>")) ||
           (token.starts_line() && !token.is("<|") &&
            (token.column <= first.indent || token.column == first.column));
  };
  for (++at; at < limit && !ends(m_tokens[at]) && m_tokens[at].partner >= at;) {
    at = m_tokens.after(at);
  }
  return std::min(at, limit);
}

std::size_t ExpectoScanner::start_of_pipeline(std::size_t pipe) const {
  std::size_t at = pipe;
  while (at > 0 && m_tokens[at - 1].partner < at && !m_tokens[at - 1].is("=") &&
         !m_tokens[at - 1].is(";")) {
    const Token& token = m_tokens[at];
    if (token.starts_line() && !token.is("|>") && token.column <= m_tokens[pipe].indent) {
      break;
    }
    at = m_tokens[at - 1].partner;
  }
  return at;
}

std::size_t ExpectoScanner::take_form(std::size_t at, std::size_t limit, int depth, Found& found) {
  const Token& word = m_tokens[at];
  const Form form = form_of(word);
  std::size_t name = at + 1;
  // These take a seed or a configuration first.
  for (const bool takes_more :
       {word.value.starts_with('e'), contains(word.value, "WithConfig"),
        contains(word.value, "WithConfigs"), contains(word.value, "StdGen")}) {
    name = takes_more ? m_tokens.after(name) : name;
    while (takes_more && m_tokens[name].is(".")) {
      name += 2;
    }
  }
  const Title title = title_at(name);
  const std::size_t end = end_of_call(at, limit);
  Declaration declaration{.key = title.is_literal ? title.text : "",
                          .kind = form == Form::test ? Kind::test : Kind::group,
                          .line = word.line,
                          .end_line = m_tokens[end - 1].end_line,
                          .pattern = title.is_literal ? "" : title.text,
                          .computed = !title.is_literal,
                          .covers_children = form == Form::theory,
                          .encloses = form != Form::test,
                          .marker = marker_in(word.value),
                          .column = word.column};
  if (form == Form::list && m_tokens[at - 1].is("|>")) {
    const std::size_t start = start_of_pipeline(at - 1);
    const auto inner = std::ranges::lower_bound(found, start, {}, &Found::value_type::first);
    for (auto& [ignored, child] : std::ranges::subrange(inner, found.end())) {
      declaration.children.push_back(std::move(child));
    }
    found.erase(inner, found.end());
    if (depth_below(declaration) > k_max_list_depth) {
      return limit;
    }
    declaration.lines_above = word.line - m_tokens[start].line;
    at = start;
  } else if (form == Form::list) {
    declaration.children = declarations_in(m_tokens.after(name), end, depth + 1);
  }
  // Other libraries have a function called `test`.
  const bool lacks_body = word.value.ends_with("test") && !m_tokens[m_tokens.after(name)].is("{");
  if (!lacks_body && (title.is_literal || !title.text.empty() || !declaration.children.empty())) {
    found.emplace_back(at, std::move(declaration));
  }
  return end;
}

void ExpectoScanner::define(const std::string& name, Value value) {
  value.size = count_declarations(value.declarations);
  if (value.size == 0) {
    m_by_name.erase(name);
    return;
  }
  for (const Declaration& declaration : value.declarations) {
    value.depth = std::max(value.depth, depth_below(declaration));
  }
  m_by_name[name] = m_values.size();
  m_values.push_back(std::move(value));
}

/// A `let` within a value. What it holds counts where its name is used.
std::size_t ExpectoScanner::take_local(std::size_t at, std::size_t limit, int depth) {
  const std::size_t end = end_of_call(at, limit);
  std::size_t name = at + 1;
  name += m_tokens[name].is("rec") || m_tokens[name].is("inline") ? 1 : 0;
  std::size_t sign = name;
  while (sign < end && !m_tokens[sign].is("=")) {
    sign = m_tokens.after(sign);
  }
  define(m_tokens[name].value,
         {.declarations = declarations_in(sign + 1, end, depth + 1), .is_composed = true});
  return end;
}

/// `check "name" ...` or `"name", ...` in a list may well make a test of that name, or a list.
std::size_t ExpectoScanner::take_unknown_call(std::size_t at, std::size_t limit, int depth,
                                              Found& found) {
  const Title title = title_at(at);
  const std::size_t start = m_tokens[at].starts_line() || !m_tokens[at - 1].is_name() ? at : at - 1;
  const std::size_t end = end_of_call(start, limit);
  Declaration declaration{.line = m_tokens[at].line,
                          .end_line = m_tokens[end - 1].end_line,
                          .pattern = title.text,
                          .computed = true,
                          .children = declarations_in(at + 1, end, depth + 1)};
  const bool holds_tests = std::ranges::any_of(
      declaration.children, [](const Declaration& child) { return !child.computed; });
  declaration.covers_children = !holds_tests;
  declaration.kind = holds_tests ? Kind::group : Kind::test;
  if (holds_tests) {
    // If it makes no list after all, they are the tests of the one around it.
    for (Declaration child : declaration.children) {
      make_latent(child);
      found.emplace_back(at, std::move(child));
    }
  } else {
    declaration.children.clear();
  }
  if (!title.text.empty()) {
    found.emplace_back(at, std::move(declaration));
  }
  return end;
}

bool ExpectoScanner::is_first_use(const Declaration& declaration, const Found& found) {
  std::vector<std::size_t>& places = m_taken[{declaration.key, declaration.line}];
  const bool is_first = std::ranges::none_of(places, [&](std::size_t place) {
    return place < found.size() && found[place].second == declaration;
  });
  if (is_first) {
    places.push_back(found.size());
  }
  return is_first;
}

void ExpectoScanner::take_reference(std::size_t at, int depth, Found& found) {
  const auto known = m_by_name.find(m_tokens[at].value);
  // `Other.tests` is not this file's `tests`, nor is a parameter.
  if (known == m_by_name.end() || m_tokens[at - 1].is(".") || m_tokens[at + 1].is(".") ||
      m_tokens[at - 1].is("fun") || m_copies > k_max_copies ||
      depth + m_values[known->second].depth > k_max_list_depth) {
    return;
  }
  Value& value = m_values[known->second];
  value.is_composed = value.is_composed || !value.is_marked || !m_is_in_marked;
  m_copies += value.size;
  for (const Declaration& declaration : value.declarations) {
    // Outside any list, a second use is another branch of the program.
    if (depth > 0 || is_first_use(declaration, found)) {
      found.emplace_back(at, declaration);
    }
  }
}

std::vector<Declaration> ExpectoScanner::declarations_in(std::size_t at, std::size_t end,
                                                         int depth) {
  Found found;
  while (at < end && depth < k_max_list_depth) {
    const Token& token = m_tokens[at];
    const Form form = form_of(token);
    if (form == Form::wrapper) {
      at += m_tokens[at + 1].type == Token::Type::text ? 2 : 1;
    } else if (form != Form::none && !m_tokens[at + 1].is(".") && !m_tokens[at + 1].is("=")) {
      at = take_form(at, end, depth, found);
    } else if (token.is("let") || token.is("use")) {
      at = take_local(at, end, depth);
    } else if (token.type == Token::Type::text && depth > 0 &&
               (m_tokens[at + 1].is(",") || m_tokens[at - 1].is_name())) {
      at = take_unknown_call(at, end, depth, found);
    } else {
      if (token.is_name()) {
        take_reference(at, depth, found);
      }
      ++at;
    }
  }
  std::vector<Declaration> declarations;
  declarations.reserve(found.size());
  for (auto& [start, declaration] : found) {
    declarations.push_back(std::move(declaration));
  }
  return declarations;
}

void ExpectoScanner::take_binding(const Binding& binding) {
  m_is_in_marked = binding.is_marked;
  m_taken.clear();
  define(binding.name, {.declarations = declarations_in(binding.begin, binding.end, 0),
                        .is_marked = binding.is_marked});
}

std::vector<Declaration> ExpectoScanner::take_declarations() {
  std::vector<Declaration> declarations;
  const bool uses_marks = std::ranges::any_of(m_values, &Value::is_marked);
  for (Value& value : m_values) {
    const bool runs_by_itself = !value.is_composed && (value.is_marked || !uses_marks);
    for (Declaration& declaration : value.declarations) {
      if (!runs_by_itself) {
        make_latent(declaration);
      }
      // Without any name, it would fit every list of the project.
      if (!declaration.computed || !declaration.pattern.empty() || runs_by_itself) {
        declarations.push_back(std::move(declaration));
      }
    }
  }
  return declarations;
}

}  // namespace assay::dotnet
