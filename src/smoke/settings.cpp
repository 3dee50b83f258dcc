#include "smoke/settings.hpp"

namespace assay::smoke {

std::vector<SettingSpec> setting_specs() {
  using enum SettingSpec::Type;
  return {{"profiles", list}, {"exclude", list}, {"timeout", text}, {"include_values", flag}};
}

Result<Duration> parse_call_limit(std::string_view text) {
  const Duration limit =
      parse_duration(fmt::format("{}{}", text, parse_real(text) ? "ms" : "")).value_or(Duration());
  if (limit < std::chrono::milliseconds(1) || limit > std::chrono::hours(24)) {
    return fail("must be a positive number of milliseconds, or a time such as 5s, not '{}'", text);
  }
  return limit;
}

Result<> complete_from(const Settings& settings, SmokeOptions& options) {
  append(options.excluded, settings.get<Strings>("exclude"));
  options.includes_values = options.includes_values || settings.get<bool>("include_values");
  if (const auto text = settings.get<std::string>("timeout"); !text.empty()) {
    const Result<Duration> limit = parse_call_limit(text);
    if (!limit) {
      return fail("smoke.timeout {}", limit.error().message);
    }
    options.timeout = options.timeout.value_or(*limit);
  }
  return {};
}

}  // namespace assay::smoke
