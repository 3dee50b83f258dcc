#include "ecosystems/dotnet/run/tree_levels.hpp"

#include <algorithm>

#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

/// The places of `separator` outside brackets, and outside the quotes within those.
std::vector<std::size_t> free_places(std::string_view name, char separator) {
  std::vector<std::size_t> places;
  int depth = 0;
  char quote = '\0';
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (c == '\\') {
      ++at;
    } else if (quote != '\0') {
      quote = c == quote ? '\0' : quote;
    } else if (c == separator && depth == 0) {
      places.push_back(at);
    } else if (c == '(' || c == '[' || c == '<') {
      ++depth;
    } else if (depth > 0 && (c == ')' || c == ']' || c == '>')) {
      --depth;
    } else if (depth > 0 && (c == '"' || c == '\'')) {
      quote = c;
    }
  }
  return places;
}

/// The size of the type in a full name that comes with no help.
std::size_t guess_type_size(std::string_view full_name, const Strings& declared) {
  const auto dots = free_places(full_name, '.');
  for (const std::size_t dot : dots) {
    const std::string_view rest = full_name.substr(dot + 1);
    if (std::ranges::any_of(declared, [&](std::string_view method) {
          return rest == method || (rest.starts_with(method) && rest[method.size()] == '(');
        })) {
      return dot;
    }
  }
  return dots.empty() ? 0 : dots.back();
}

/// "Box`1[System.Int32]" and "Box<Int32>" are instances of "Box".
Level class_level(std::string_view name) {
  static const Regex generic(R"((?s)^([^ ]+?)(?:`\d+|(<.*>))(\[.*\])?$)");
  const std::string plain = replace_all(name, "\\", "");
  if (const auto groups = generic.find(plain)) {
    return {std::string(groups->at(1)), fmt::format("{}{}", groups->at(2), groups->at(3))};
  }
  return {plain};
}

}  // namespace

void take_type(TestCase& test, std::string_view type) {
  const auto brackets = free_places(type, '(');
  // A space before it makes it part of an F# name.
  const bool has_arguments = type.ends_with(')') && !brackets.empty() && brackets.back() > 0 &&
                             type[brackets.back() - 1] != ' ';
  test.type = type.substr(0, has_arguments ? brackets.back() : type.size());
  test.instance = type.substr(test.type.size());
}

void take_full_name(TestCase& test, std::string_view full_name, std::string_view type,
                    std::string_view method, const Strings& declared) {
  std::size_t size = type.size();
  if (type.empty() || !full_name.starts_with(type) || size >= full_name.size()) {
    size = guess_type_size(full_name, declared);
    take_type(test, full_name.substr(0, size));
  } else {
    const auto dots = free_places(full_name.substr(size), '.');
    test.type = type;
    test.instance = full_name.substr(size, dots.empty() ? 0 : dots.front());
    size += test.instance.size();
  }
  const std::string_view rest = full_name.substr(size == 0 ? 0 : size + 1);
  // A generic method's row has its type arguments first.
  const std::size_t bracket = rest.find_first_of("<(");
  const bool has_arguments = bracket != std::string_view::npos && bracket > 0 &&
                             rest[bracket - 1] != ' ' && rest.ends_with(')') &&
                             rest == test.display_name && std::ranges::count(declared, rest) == 0;
  test.method = method.empty() ? rest.substr(0, has_arguments ? bracket : rest.size()) : method;
}

void take_signature(TestCase& test, std::string_view type, std::string_view method) {
  // Parameter types have namespaces, unless they are generic.
  static const Regex signature(R"((?s)^(.*[^ ])\((?:!|[^ ()]+\.)[^()]*\)$)");
  const auto groups = signature.find(method);
  test.method = groups ? groups->at(1) : method;
  take_type(test, type);
  if (test.method.size() > 2 && test.method.front() == '\'' && test.method.back() == '\'') {
    test.method = replace_all(test.method.substr(1, test.method.size() - 2), "\\'", "'");
  }
}

std::optional<std::string_view> type_before(std::string_view full_name,
                                            std::string_view display_name) {
  if (!full_name.ends_with(fmt::format(".{}", display_name))) {
    return std::nullopt;
  }
  return full_name.substr(0, full_name.size() - display_name.size() - 1);
}

std::vector<Level> groups_of(const TestCase& test) {
  std::vector<Level> levels;
  if (test.type.empty()) {
    for (std::size_t index = 0; index + 1 < test.path.size(); ++index) {
      levels.push_back({test.path[index]});
    }
    return levels;
  }
  std::string_view classes = test.type;
  if (const auto dots = free_places(classes, '.'); !dots.empty()) {
    levels.push_back({std::string(classes.substr(0, dots.back()))});
    classes.remove_prefix(dots.back() + 1);
  }
  std::size_t start = 0;
  for (const std::size_t plus : free_places(classes, '+')) {
    levels.push_back(class_level(classes.substr(start, plus - start)));
    start = plus + 1;
  }
  levels.push_back(class_level(classes.substr(start)));
  levels.back().instance += test.instance;
  return levels;
}

std::string short_name(const TestCase& test, std::string_view display_name) {
  if (!test.type.empty()) {
    consume(display_name, test.type + test.instance + ".");
  }
  return std::string(display_name);
}

bool shows_arguments(const TestCase& test) {
  const std::string name = short_name(test, test.display_name);
  std::string_view rest = name;
  return consume(rest, test.method) && rest.ends_with(')') &&
         (rest.starts_with('(') || rest.starts_with(" (") || rest.starts_with('<'));
}

}  // namespace assay::dotnet
