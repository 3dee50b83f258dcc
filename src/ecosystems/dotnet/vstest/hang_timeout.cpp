#include "ecosystems/dotnet/vstest/hang_timeout.hpp"

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::dotnet {

Result<std::optional<Duration>> parse_hang_timeout(std::string_view text) {
  static const Regex form(
      R"(^(\d+(?:\.\d+)?)\s*(?:(m|s|h)(?:in|inute|ec|econd|our|r)?s?|mil\w*)?$)");
  const std::string plain = lowercase(trim(text));
  if (plain.empty()) {
    return std::nullopt;
  }
  const auto groups = form.find(plain);
  if (!groups) {
    return fail("VSTestBlameHangTimeout is '{}': write a number and a unit, such as 90s", text);
  }
  const bool is_in_milliseconds = groups->at(2).empty() || plain.ends_with("ms");
  return parse_duration(
      fmt::format("{}{}", groups->at(1), is_in_milliseconds ? "ms" : groups->at(2)));
}

}  // namespace assay::dotnet
