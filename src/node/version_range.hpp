// Versions and ranges as npm writes them.

#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace assay::node {

/// Pre-release and build tags are read and dropped, as VS Code does with its own.
struct Version {
  int major = 0;
  int minor = 0;
  int patch = 0;

  static std::optional<Version> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Version&) const = default;
};

class VersionRange {
 public:
  /// Takes `^`, `~`, comparators, `x`, hyphen ranges and `||`. An error if no version is in it.
  static Result<VersionRange> parse(std::string_view text);

  [[nodiscard]] bool holds(Version version) const;
  /// The lowest version in it.
  [[nodiscard]] Version floor() const;

  struct Interval {
    Version low;
    /// The first version above it.
    std::optional<Version> high;
  };

 private:
  /// None is empty, and there is at least one.
  std::vector<Interval> m_intervals;
};

}  // namespace assay::node
