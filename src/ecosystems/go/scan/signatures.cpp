#include "ecosystems/go/scan/signatures.hpp"

#include <algorithm>
#include <ranges>

#include "base/text/regex.hpp"

namespace assay::go {
namespace {

/// Takes a bracketed list off the front of `text`, and gives its parts.
std::vector<std::string_view> take_list(std::string_view& text) {
  std::vector<std::string_view> parts;
  std::size_t start = 1;
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (depth > 0 || at == 0); ++at) {
    const char mark = text[at];
    if (mark == '/' && (text.substr(at).starts_with("//") || text.substr(at).starts_with("/*"))) {
      const bool leads = trim(text.substr(start, at - start)).empty();
      const bool is_block = text[at + 1] == '*';
      at =
          std::min(text.find(is_block ? "*/" : "\n", at + 2), text.size() - 2) + (is_block ? 1 : 0);
      start = leads ? at + 1 : start;
      continue;
    }
    depth += mark == '(' || mark == '[' || mark == '{' ? 1 : 0;
    depth -= mark == ')' || mark == ']' || mark == '}' ? 1 : 0;
    if (depth == 0 || (depth == 1 && mark == ',')) {
      const std::string_view part = text.substr(start, at - start);
      if (const std::string_view code = trim(part.substr(0, part.find('/'))); !code.empty()) {
        parts.push_back(code);
      }
      start = at + 1;
    }
  }
  text = trim(text.substr(std::min(at, text.size())));
  return parts;
}

/// What follows the name in `t *T`. Empty for a type alone.
std::string_view type_after_name(std::string_view parameter) {
  const std::string_view word = leading_word(parameter);
  const std::string_view rest = parameter.substr(word.size());
  const bool is_name = !word.empty() && !is_one_of(word, {"func", "chan", "struct", "interface"}) &&
                       (trim(rest) != rest || rest.starts_with('*'));
  return is_name ? trim(rest) : "";
}

/// In `a, b *T`, a name takes the type that comes next.
std::vector<std::string_view> types_in(std::vector<std::string_view> parameters) {
  std::string_view type;
  for (std::string_view& each : std::views::reverse(parameters)) {
    const std::string_view own = type_after_name(each);
    type = own.empty() ? type : own;
    each = type.empty() ? each : type;
  }
  return parameters;
}

/// The last element that is no major version, without what a name cannot hold.
std::string_view usual_name(std::string_view path) {
  static const Regex last(R"((\w+)(?:[./]v\d+)?$)");
  const auto groups = last.find(path);
  return groups ? groups->at(1) : path;
}

}  // namespace

Imports::Imports(const Outline& outline) {
  static const Regex spec(R"re(//.*|(?s:/\*.*?\*/)|([^\s"`(;/]*)[ \t]*["`]([^"`]*)["`])re");
  for (const Item& item : outline.items) {
    std::string_view text = item.keyword == "import" ? item.text.substr(item.keyword.size()) : "";
    while (const auto groups = spec.find(text)) {
      if (const std::string_view path = groups->at(2); !path.empty()) {
        m_paths.emplace(groups->at(1).empty() ? usual_name(path) : groups->at(1), path);
      }
      text = {groups->at(0).end(), text.end()};
    }
  }
}

std::string_view Imports::path_of(std::string_view name) const {
  const auto found = m_paths.find(name);
  return found == m_paths.end() ? std::string_view() : found->second;
}

std::string_view Imports::name_of(std::string_view path) const {
  const auto found =
      std::ranges::find_if(m_paths, [&](const auto& each) { return each.second == path; });
  return found == m_paths.end() ? std::string_view() : found->first;
}

std::string Imports::resolve(std::string_view type) const {
  std::string resolved(type);
  std::erase_if(resolved, [](char c) { return c == ' ' || c == '\t'; });
  const std::size_t start = resolved.starts_with('*') ? 1 : 0;
  const std::string word(leading_word(std::string_view(resolved).substr(start)));
  if (const auto path = path_of(word); !path.empty() && resolved[start + word.size()] == '.') {
    return resolved.replace(start, word.size(), path);
  }
  // Of what a dot import brings, only the types that tests take are known.
  const auto [first, last] = m_paths.equal_range(".");
  const auto home = std::find_if(first, last, [](const auto& each) {
    return each.second == "testing" || each.second.ends_with("/gotest");
  });
  return home != last && is_one_of(word, {"T", "B", "F"})
             ? resolved.insert(start, home->second + ".")
             : resolved;
}

std::vector<std::string_view> Signature::parameters() const {
  std::string_view text = rest;
  return types_in(take_list(text));
}

std::vector<std::string_view> Signature::results() const {
  std::string_view text = rest;
  take_list(text);
  if (text.starts_with('(')) {
    return types_in(take_list(text));
  }
  const std::string_view only = trim(text.substr(0, text.find('{')));
  return only.empty() ? std::vector<std::string_view>() : std::vector{only};
}

std::optional<Signature> signature_of(const Item& item) {
  if (item.keyword != "func") {
    return std::nullopt;
  }
  Signature signature;
  std::string_view text = trim(item.text.substr(item.keyword.size()));
  if (text.starts_with('(')) {
    const auto receivers = take_list(text);
    if (receivers.size() != 1) {
      return std::nullopt;
    }
    std::string_view type = types_in(receivers).front();
    signature.receiver_variable = type == receivers.front() ? "" : leading_word(receivers.front());
    signature.has_pointer_receiver = consume(type, "*");
    signature.receiver = leading_word(trim(type));
  }
  signature.name = leading_word(text);
  signature.rest = trim(text.substr(signature.name.size()));
  if (signature.rest.starts_with('[')) {
    take_list(signature.rest);
  }
  return !signature.name.empty() && signature.rest.starts_with('(') ? std::optional(signature)
                                                                    : std::nullopt;
}

bool is_exported(std::string_view name) {
  static const Regex capital(R"(^\p{Lu})", Regex::Subject::utf8);
  return capital.found_in(name);
}

}  // namespace assay::go
