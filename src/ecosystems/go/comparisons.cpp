#include "ecosystems/go/comparisons.hpp"

#include "base/text/regex.hpp"
#include "base/text/text.hpp"
#include "ecosystems/go/scan/literals.hpp"

namespace assay::go {
namespace {

/// The two texts of a diff whose lines start with `-`, `+` or a space.
Comparison sides_of(const std::vector<std::string_view>& lines, std::size_t margin) {
  Strings minus;
  Strings plus;
  for (const std::string_view line : lines) {
    const std::string text(line.substr(std::min(margin, line.size())));
    if (!line.starts_with('+')) {
      minus.push_back(text);
    }
    if (!line.starts_with('-')) {
      plus.push_back(text);
    }
  }
  return {join(minus, "\n"), join(plus, "\n")};
}

/// A value in Go's syntax, with a line for each of its fields and elements.
std::string unfolded(std::string_view value) {
  std::string text;
  std::size_t depth = 0;
  const auto new_line = [&] { text.append("\n").append(2 * depth, ' '); };
  bool is_quoted = false;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const std::string_view rest = value.substr(at);
    if (is_quoted ? rest.starts_with('\\') : rest.starts_with("{}")) {
      text += value.substr(at++, 2);
    } else if (!is_quoted && rest.starts_with('{')) {
      text += '{';
      ++depth;
      new_line();
    } else if (!is_quoted && depth > 0 && rest.starts_with('}')) {
      text += ',';
      --depth;
      new_line();
      text += '}';
    } else if (!is_quoted && depth > 0 && rest.starts_with(", ")) {
      text += value[at++];
      new_line();
    } else {
      is_quoted = is_quoted != rest.starts_with('"');
      text += value[at];
    }
  }
  return text;
}

/// A diff goes by lines, so it shows more of values that have several.
Comparison in_lines(std::string_view expected, std::string_view actual) {
  const auto expected_text = unquote(expected);
  const auto actual_text = unquote(actual);
  if (expected_text && actual_text && contains(*expected_text + *actual_text, "\n")) {
    return {*expected_text, *actual_text};
  }
  return {unfolded(expected), unfolded(actual)};
}

/// testify and gotest give each value on one line.
std::optional<Comparison> labelled_values(std::string_view message) {
  static const Regex values(R"((?m)^\s*expected *: +(.*)\n\s*actual *: +(.*)$)");
  const auto found = values.find(message);
  if (!found) {
    return std::nullopt;
  }
  // They show pointers as addresses, which differ anyway. testify's own diff follows them.
  static const Regex diff(R"((?s)\+\+\+ Actual\n(.*))");
  const auto hunks = contains(found->at(0), ")(0x") ? diff.find(message) : std::nullopt;
  if (hunks) {
    std::vector<std::string_view> lines;
    for (std::string_view line : split_lines(hunks->at(1))) {
      if (consume(line, "\t            \t") && !line.empty() && !line.starts_with("@@")) {
        lines.push_back(line);
      }
    }
    return sides_of(lines, 1);
  }
  return in_lines(found->at(1), found->at(2));
}

/// go-cmp leaves the order of its arguments to the caller, who by convention names it in a heading.
std::optional<Comparison> cmp_diff(std::string_view message) {
  static const Regex heading(
      R"((?i)(?:-(want|expected|exp|got|actual|have)\b[ ,/]*\+\w+|\+(want|expected|exp|got|actual|have)\b[ ,/]*-\w+)[^\n]*?(?:\n|\): )((?s).*))");
  const auto found = heading.find(message);
  if (!found) {
    return std::nullopt;
  }
  // It varies its spaces on purpose.
  const std::string text = replace_all(found->at(3), "\u00A0", " ");
  std::vector<std::string_view> lines;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("- ") || line.starts_with("+ ") || line.starts_with("  ")) {
      lines.push_back(line);
    } else if (!lines.empty()) {
      break;
    }
  }
  Comparison sides = sides_of(lines, 2);
  if (sides.expected == sides.actual) {
    return std::nullopt;
  }
  const bool names_minus = !found->at(1).empty();
  const bool is_wanted =
      is_one_of(lowercase(found->at(names_minus ? 1 : 2)), {"want", "expected", "exp"});
  if (names_minus != is_wanted) {
    std::swap(sides.expected, sides.actual);
  }
  return sides;
}

}  // namespace

std::optional<Comparison> comparison_in_example(std::string_view output) {
  static const Regex form(R"((?s)(?:^|\n)got:\n(.*?)\n+want(?: \(unordered\))?:\n(.*))");
  const auto found = form.find(output);
  if (!found) {
    return std::nullopt;
  }
  return Comparison{std::string(trim(found->at(2))), std::string(trim(found->at(1)))};
}

std::optional<Comparison> comparison_in_log(std::string_view message) {
  auto values = labelled_values(message);
  return values ? values : cmp_diff(message);
}

}  // namespace assay::go
