#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace assay {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;
/// The clock that file times are on.
using WallClock = std::chrono::system_clock;
using WallTime = WallClock::time_point;

/// Reads `500ms`, `1.5s`, `2m`, `1h30m`, or `0`.
Result<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);
/// "2026-01-02T03:04:05Z".
std::string utc_text(WallTime time);

inline double in_milliseconds(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace assay
