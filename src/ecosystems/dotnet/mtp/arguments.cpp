#include "ecosystems/dotnet/mtp/arguments.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_no_tests_code = "8";
constexpr std::string_view k_too_few_tests_code = "9";

struct PlatformOption {
  /// Without its dashes. Empty for a response file.
  std::string name;
  std::string first_value;
  Strings words;
};

std::vector<PlatformOption> options_in(const Strings& words) {
  std::vector<PlatformOption> options;
  for (const std::string& word : words) {
    std::string_view rest = word;
    if (consume(rest, "--") || consume(rest, "-")) {
      const std::size_t end = std::min(rest.find_first_of("=:"), rest.size());
      options.push_back({lowercase(rest.substr(0, end)),
                         std::string(rest.substr(std::min(end + 1, rest.size())))});
    } else if (options.empty() || word.starts_with('@')) {
      options.emplace_back();
    } else if (options.back().first_value.empty()) {
      options.back().first_value = word;
    }
    options.back().words.push_back(word);
  }
  return options;
}

bool writes_artifacts(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"report-", "cover", "crash", "hangdump",
                                              "results-directory"},
      [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

Result<PlatformArguments> sort_platform_arguments(const Strings& words) {
  PlatformArguments sorted;
  Strings ignored_codes;
  int minimum = 0;
  for (const auto& [name, value, own] : options_in(words)) {
    if (is_one_of(name, {"filter-uid", "list-tests", "help", "info", "server"})) {
      return fail("--{}, which assay cannot run it under: take that out", name);
    }
    if (name == "treenode-filter") {
      sorted.tree_filter = value;
    } else if (name == "filter" || name.starts_with("filter-")) {
      append(sorted.filters, own);
      sorted.case_filter = name == "filter" ? value : sorted.case_filter;
    } else if (name == "settings") {
      sorted.settings = value;
    } else if (name == "minimum-expected-tests") {
      minimum = parse_int(value).value_or(0);
    } else if (name == "ignore-exit-code") {
      for (const std::string_view code : split(value, ';')) {
        ignored_codes.emplace_back(trim(code));
      }
    } else if (name.starts_with("retry-failed-tests")) {
      sorted.unheeded.push_back("--" + name);
    } else if (name != "no-banner") {
      append(writes_artifacts(name) ? sorted.for_runs : sorted.common, own);
    }
  }
  const bool allows_none = std::erase(ignored_codes, k_no_tests_code) > 0;
  const bool allows_few = std::erase(ignored_codes, k_too_few_tests_code) > 0;
  sorted.least_tests = std::max(allows_none ? 0 : 1, allows_few ? 0 : minimum);
  if (!ignored_codes.empty()) {
    sorted.unheeded.push_back("--ignore-exit-code " + join(ignored_codes, ";"));
  }
  return sorted;
}

}  // namespace assay::dotnet
