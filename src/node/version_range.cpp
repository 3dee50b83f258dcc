#include "node/version_range.hpp"

#include <algorithm>
#include <array>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::node {
namespace {

using Interval = VersionRange::Interval;

/// A version of which only the first `given` numbers are stated.
struct Partial {
  Version low;
  int given = 0;

  /// The first version that differs in one of the first `kept` numbers.
  [[nodiscard]] std::optional<Version> after(int kept) const {
    const std::array<std::optional<Version>, 4> next{std::nullopt, Version{low.major + 1},
                                                     Version{low.major, low.minor + 1},
                                                     Version{low.major, low.minor, low.patch + 1}};
    return next.at(kept);
  }
};

std::optional<Partial> parse_partial(std::string_view text) {
  static const Regex form(
      R"(^v?(\d{1,9}|[xX*])(?:\.(\d{1,9}|[xX*])(?:\.(\d{1,9}|[xX*])(?:-[\w.-]+)?(?:\+[\w.-]+)?)?)?$)");
  const auto match = form.find(text);
  if (!match) {
    return std::nullopt;
  }
  Partial partial;
  for (int* number : {&partial.low.major, &partial.low.minor, &partial.low.patch}) {
    const auto value = parse_int(match->at(partial.given + 1));
    if (!value) {
      break;
    }
    *number = *value;
    ++partial.given;
  }
  return partial;
}

Interval interval_of(std::string_view comparator, const Partial& partial) {
  const auto& [low, given] = partial;
  const auto above = partial.after(given);
  if (comparator == "^") {
    const int first_not_zero = low.major > 0 ? 1 : (low.minor > 0 ? 2 : 3);
    return {low, partial.after(std::min(given, first_not_zero))};
  }
  if (comparator.starts_with('~')) {
    return {low, partial.after(std::min(given, 2))};
  }
  if (comparator == ">") {
    return above ? Interval{*above} : Interval{low, low};
  }
  if (comparator.starts_with('<')) {
    return {{}, comparator == "<" ? low : above};
  }
  return {low, comparator == ">=" ? std::nullopt : above};
}

/// The comparators between two `||`.
std::optional<Interval> parse_interval(std::string_view text) {
  static const Regex hyphen(R"(^(\S+)\s+-\s+(\S+)$)");
  static const Regex term(R"(^\s*(\^|~>?|[<>]=?|=|)\s*(\S+))");
  if (const auto ends = hyphen.find(text)) {
    return parse_interval(fmt::format(">={} <={}", ends->at(1), ends->at(2)));
  }
  Interval all;
  while (const auto match = term.find(text)) {
    const auto partial = parse_partial(match->at(2));
    if (!partial) {
      return std::nullopt;
    }
    const Interval next = interval_of(match->at(1), *partial);
    all.low = std::max(all.low, next.low);
    all.high =
        all.high && next.high ? std::min(all.high, next.high) : std::max(all.high, next.high);
    text.remove_prefix(match->at(0).size());
  }
  return all;
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
  const auto partial = parse_partial(trim(text));
  return partial && partial->given == 3 ? std::optional(partial->low) : std::nullopt;
}

std::string Version::text() const {
  return fmt::format("{}.{}.{}", major, minor, patch);
}

Result<VersionRange> VersionRange::parse(std::string_view text) {
  VersionRange range;
  const std::string alternatives = replace_all(text, "||", std::string_view("\0", 1));
  for (const auto alternative : split(alternatives, '\0')) {
    const auto interval = parse_interval(trim(alternative));
    if (!interval) {
      return fail("'{}' is not a version range", text);
    }
    if (!interval->high || interval->low < *interval->high) {
      range.m_intervals.push_back(*interval);
    }
  }
  if (range.m_intervals.empty()) {
    return fail("no version is in the range '{}'", text);
  }
  return range;
}

bool VersionRange::holds(Version version) const {
  return std::ranges::any_of(m_intervals, [&](const Interval& each) {
    return each.low <= version && (!each.high || version < *each.high);
  });
}

Version VersionRange::floor() const {
  return std::ranges::min(m_intervals, {}, &Interval::low).low;
}

}  // namespace assay::node
