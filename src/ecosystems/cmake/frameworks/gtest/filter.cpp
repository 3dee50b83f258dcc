#include "ecosystems/cmake/frameworks/gtest/filter.hpp"

#include <algorithm>
#include <unordered_set>

namespace assay::cmake {
namespace {

bool is_reserved(char c) {
  return contains(":-*?\n", {&c, 1});
}

bool fits(std::string_view pattern, std::string_view name) {
  return std::ranges::equal(pattern, name, [](char p, char n) { return p == '?' || p == n; });
}

}  // namespace

std::string gtest_filter(const Strings& wanted, const Strings& all) {
  const std::unordered_set<std::string_view> is_wanted(wanted.begin(), wanted.end());
  Strings patterns = wanted;
  Strings excluded;
  for (std::string& pattern : patterns) {
    std::ranges::replace_if(pattern, is_reserved, '?');
    if (contains(pattern, "?")) {
      std::ranges::copy_if(all, std::back_inserter(excluded), [&](const std::string& name) {
        return fits(pattern, name) && !is_wanted.contains(name) &&
               std::ranges::none_of(name, is_reserved);
      });
    }
  }
  return join(patterns, ":") + (excluded.empty() ? "" : "-") + join(excluded, ":");
}

}  // namespace assay::cmake
