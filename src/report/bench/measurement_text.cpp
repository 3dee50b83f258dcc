#include "report/bench/measurement_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/unicode.hpp"
#include "model/bench/statistics.hpp"

namespace assay {
namespace {

std::string three_figures(double value) {
  return std::abs(value) < 999.5 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

std::string with_separators(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_separators(number / 1000), number % 1000);
}

}  // namespace

std::string time_text(double nanoseconds) {
  for (const char* unit : {"ns", "µs", "ms"}) {
    if (nanoseconds < 999.5) {
      return three_figures(nanoseconds) + unit;
    }
    nanoseconds /= 1000;
  }
  return three_figures(nanoseconds) + "s";
}

std::string numbers_text(const Samples& samples) {
  auto values = mean_of(samples).values;
  Strings parts;
  if (const auto time = values.extract(std::string(k_time_unit))) {
    const auto spread = spread_of(samples);
    parts.push_back(fmt::format("{}/op{}", time_text(time.mapped()),
                                spread ? fmt::format(" ± {:.1f}%", *spread) : ""));
  }
  for (const std::string_view unit : {k_bytes_unit, k_allocations_unit}) {
    if (const auto value = values.extract(std::string(unit))) {
      parts.push_back(fmt::format("{} {}", three_figures(value.mapped()), unit));
    }
  }
  for (const auto& [unit, value] : values) {
    parts.push_back(fmt::format("{} {}", three_figures(value), printable(unit)));
  }
  return join(parts, " · ");
}

std::string change_text(const std::optional<Delta>& delta) {
  return delta && delta->is_significant()
             ? fmt::format("{:+.1f}% vs {}", delta->percent, printable(delta->against))
             : "";
}

std::string delta_text(const Delta& delta) {
  if (!delta.p) {
    return fmt::format("too few samples to compare with {}", printable(delta.against));
  }
  return fmt::format("{} ({})",
                     delta.is_significant()
                         ? change_text(delta)
                         : "no significant change vs " + printable(delta.against),
                     *delta.p < 0.001 ? "p<0.001" : fmt::format("p={:.3f}", *delta.p));
}

std::string sparkline(const std::vector<PastMeasurement>& trend) {
  constexpr std::array k_bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<double> times;
  for (const PastMeasurement& past : trend) {
    if (const double time = mean_of(values_in(past.samples, k_time_unit)); time > 0) {
      times.push_back(time);
    }
  }
  if (times.size() < 2) {
    return "";
  }
  // The height is at least half of the fastest time, or noise would fill it.
  const auto [low, high] = std::ranges::minmax(times);
  const double step = std::max(high - low, low / 2) / (k_bars.size() - 1);
  std::string bars;
  for (const double time : times) {
    bars += k_bars.at(std::lround((time - low) / step));
  }
  return fmt::format("{} {} {}", time_text(times.front()), bars, time_text(times.back()));
}

std::string age_text(Duration age) {
  using namespace std::chrono_literals;
  using Unit = std::pair<Duration, char>;
  for (const auto& [length, letter] : {Unit{24h, 'd'}, Unit{1h, 'h'}, Unit{1min, 'm'}}) {
    if (age >= length) {
      return fmt::format("{}{} ago", age / length, letter);
    }
  }
  return "just now";
}

std::string search_text(const FuzzProgress& search) {
  return fmt::format("{} execs, {}/s", with_separators(search.executions),
                     with_separators(search.per_second));
}

}  // namespace assay
