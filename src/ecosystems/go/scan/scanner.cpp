#include "ecosystems/go/scan/scanner.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/scan/subtests.hpp"
#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {
namespace {

/// An example runs only if its last comment gives the output.
bool has_output(const Item& example) {
  std::string_view text = example.last_comments;
  while (consume(text, "//") || consume(text, "/*")) {
    text = trim(text);
  }
  const std::string start = lowercase(text.substr(0, 20));
  return start.starts_with("output:") || start.starts_with("unordered output:");
}

/// The type of the only parameter, without its package: "T" for `(t *testing.T)`.
std::string_view parameter_type(const Item& function) {
  std::string_view parameters = function.text.substr(0, function.text.find(')'));
  const auto star = parameters.rfind('*');
  if (star == std::string_view::npos) {
    return {};
  }
  parameters = trim(parameters.substr(star + 1));
  parameters.remove_prefix(parameters.find('.') + 1);
  return leading_word(parameters);
}

bool is_runnable(const Item& function) {
  if (function.name.starts_with("Example")) {
    // Neither parameters nor results.
    std::string_view rest =
        function.text.substr(function.text.find(function.name) + function.name.size());
    return std::ranges::all_of(
               std::array{"(", ")", "{"},
               [&](const char* mark) { return consume(rest = trim(rest), mark); }) &&
           has_output(function);
  }
  // The first letters of Test, Benchmark and Fuzz name their parameter types.
  return parameter_type(function) == function.name.substr(0, 1);
}

}  // namespace

std::optional<Kind> kind_of_function(std::string_view name) {
  if (has_prefix(name, "Test") || has_prefix(name, "Example")) {
    return Kind::test;
  }
  if (has_prefix(name, "Benchmark")) {
    return Kind::bench;
  }
  return has_prefix(name, "Fuzz") ? std::optional(Kind::fuzz) : std::nullopt;
}

FileScan scan_test_file(const std::string& file, std::string_view text, syntax::Memory* memory) {
  const Outline outline = outline_of(text);
  // A package's own tests run before those of its external test package.
  FileScan scan{
      .file = file, .parsed = outline.balanced, .rank = outline.package.ends_with("_test") ? 1 : 0};
  if (is_harness_file(file)) {
    return {.file = file, .facts = encode(FileFacts())};
  }
  if (!outline.package.empty()) {
    const std::string_view above = text.substr(0, outline.package.data() - text.data());
    scan.heading_line += static_cast<int>(std::ranges::count(above, '\n'));
  }
  Evaluator evaluator(outline, memory);
  if (const FileFacts facts = facts_of(file, outline, evaluator); !facts.is_empty()) {
    scan.facts = encode(facts);
  }
  const std::string constraint =
      outline.constraint.empty() ? "" : fmt::format("go:build {}", outline.constraint);
  std::map<std::string_view, std::vector<Declaration>> methods;
  for (const Item& item : outline.items) {
    const auto method =
        item.name.empty() && !scan.facts.empty() ? signature_of(item) : std::nullopt;
    if (const auto kind = method ? kind_of_method(method->name) : std::nullopt) {
      Declaration& test = methods[method->receiver].emplace_back(
          Declaration{.key = std::string(method->name),
                      .kind = *kind,
                      .line = item.line,
                      .end_line = item.end_line,
                      .description = constraint,
                      .has_snapshots = contains(item.text, "MatchSnapshot(")});
      if (kind == Kind::test) {
        find_subtests(item, evaluator, test);
      }
    }
    const auto kind = item.keyword == "func" ? kind_of_function(item.name) : std::nullopt;
    if (!kind || !is_runnable(item)) {
      continue;
    }
    Declaration& test = scan.declarations.emplace_back(
        Declaration{.key = std::string(item.name),
                    .kind = *kind,
                    .line = item.line,
                    .end_line = item.end_line,
                    .description = constraint,
                    .has_snapshots = contains(item.text, "gotest.MatchSnapshot(")});
    if (item.name.starts_with("Test")) {
      find_subtests(item, evaluator, test);
    }
  }
  for (auto& [receiver, own] : methods) {
    scan.declarations.push_back(
        {.key = std::string(receiver), .kind = Kind::group, .children = std::move(own)});
  }
  return scan;
}

}  // namespace assay::go
