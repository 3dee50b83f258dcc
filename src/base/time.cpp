#include "base/time.hpp"

#include <array>
#include <charconv>
#include <ctime>
#include <optional>

#include "base/text/text.hpp"

namespace assay {
namespace {

std::optional<double> consume_unit(std::string_view& text) {
  for (const auto& [unit, seconds] : {std::pair{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}}) {
    if (consume(text, unit)) {
      return seconds;
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
  constexpr double k_year = 365 * 24 * 3600;
  if (text == "0") {
    return Duration::zero();
  }
  double seconds = 0;
  std::string_view rest = text;
  do {
    double number = 0;
    const char* end =
        std::from_chars(rest.data(), rest.data() + rest.size(), number, std::chars_format::fixed)
            .ptr;
    const bool has_number = end != rest.data() && is_digit(rest[0]);
    rest.remove_prefix(end - rest.data());
    const auto unit = consume_unit(rest);
    if (!has_number || !unit) {
      return fail("'{}' is not a duration: write a number and a unit, such as 500ms, 30s or 2m",
                  text);
    }
    seconds += number * *unit;
  } while (!rest.empty());
  if (seconds > k_year) {
    return fail("'{}' is longer than a year: write 0 for no limit", text);
  }
  return from_seconds(seconds);
}

std::string format_duration(Duration duration) {
  const double ms = in_milliseconds(duration);
  if (ms < 999.5) {
    return fmt::format("{:.0f}ms", ms);
  }
  if (ms < 59'950) {
    return fmt::format("{:.1f}s", ms / 1000);
  }
  const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
  return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
}

std::string utc_text(WallTime time) {
  const std::time_t seconds = WallClock::to_time_t(time);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts))};
}

}  // namespace assay
