#include "ecosystems/go/project/name_filter.hpp"

#include <algorithm>

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

/// At each `|` and `/` that is outside brackets and not escaped.
std::vector<Strings> split_pattern(std::string_view pattern) {
  std::vector<Strings> alternatives{{""}};
  int classes = 0;
  int groups = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char sign = pattern[at];
    if (classes == 0 && groups == 0 && sign == '|') {
      alternatives.push_back({""});
      continue;
    }
    if (classes == 0 && groups == 0 && sign == '/') {
      alternatives.back().emplace_back();
      continue;
    }
    alternatives.back().back() += pattern.substr(at, sign == '\\' ? 2 : 1);
    if (sign == '\\') {
      ++at;
    } else if (sign == '[' || sign == ']') {
      classes = std::max(classes + (sign == '[' ? 1 : -1), 0);
    } else if (classes == 0 && (sign == '(' || sign == ')')) {
      groups += sign == '(' ? 1 : -1;
    }
  }
  return alternatives;
}

/// As far as both go.
bool fits_levels(const std::vector<Regex>& alternative, const Strings& levels) {
  for (std::size_t depth = 0; depth < std::min(alternative.size(), levels.size()); ++depth) {
    if (!alternative[depth].found_in(levels[depth])) {
      return false;
    }
  }
  return true;
}

}  // namespace

Result<std::vector<NameFilter::Alternative>> NameFilter::alternatives_of(
    const std::string& pattern) {
  std::vector<Alternative> alternatives;
  for (const Strings& levels : pattern.empty() ? std::vector<Strings>() : split_pattern(pattern)) {
    Alternative& alternative = alternatives.emplace_back();
    for (const std::string& level : levels) {
      Result<Regex> compiled = Regex::compile(rewrite_name(level));
      if (!compiled) {
        return fail("the pattern '{}' among the Go flags is wrong: {}", pattern,
                    compiled.error().message);
      }
      alternative.push_back(std::move(*compiled));
    }
  }
  return alternatives;
}

Result<NameFilter> NameFilter::parse(std::string run, std::string skip) {
  auto runs = alternatives_of(run);
  auto skips = alternatives_of(skip);
  if (!runs || !skips) {
    return fail(runs ? skips.error() : runs.error());
  }
  NameFilter filter;
  filter.m_run = std::move(run);
  filter.m_skip = std::move(skip);
  filter.m_runs = std::move(*runs);
  filter.m_skips = std::move(*skips);
  return filter;
}

std::string NameFilter::obstacle_to(const Strings& levels) const {
  if (tails_below(levels).empty()) {
    return "-run " + m_run;
  }
  // Go asks about each parent on the way, and heeds only the first alternative that fits.
  Strings above;
  for (const std::string& level : levels) {
    above.push_back(level);
    const auto first = std::ranges::find_if(
        m_skips, [&](const Alternative& each) { return fits_levels(each, above); });
    if (first != m_skips.end() && first->size() <= above.size()) {
      return "-skip " + m_skip;
    }
  }
  return "";
}

Strings NameFilter::tails_below(const Strings& levels) const {
  Strings tails(m_runs.empty() ? 1 : 0);
  for (const Alternative& alternative : m_runs) {
    if (!fits_levels(alternative, levels)) {
      continue;
    }
    if (alternative.size() <= levels.size()) {
      return {""};
    }
    std::string& tail = tails.emplace_back();
    for (std::size_t depth = levels.size(); depth < alternative.size(); ++depth) {
      tail.append("/").append(alternative[depth].pattern());
    }
  }
  return tails;
}

}  // namespace assay::go
