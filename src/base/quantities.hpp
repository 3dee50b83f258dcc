// Numbers that come from files and programs, and can be of any size.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.hpp"

namespace assay {

/// From none to a year, which is as good as no limit and leaves room for sums.
inline Duration reported_seconds(double seconds) {
  constexpr double k_year = 365.0 * 24 * 3600;
  return from_seconds(seconds > 0 ? std::min(seconds, k_year) : 0);
}

inline Duration reported_milliseconds(double milliseconds) {
  return reported_seconds(milliseconds / 1000);
}

/// From 0 to about the largest whole number that JSON holds exactly.
inline std::uint64_t reported_count(double count) {
  return static_cast<std::uint64_t>(std::clamp(count, 0.0, 9e15));
}

}  // namespace assay
