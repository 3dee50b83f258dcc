#include "model/changes/affected_reason.hpp"

#include <array>

#include "base/result.hpp"

namespace assay {

std::string_view AffectedReason::code() const {
  constexpr std::array<std::string_view, 7> k_codes{
      "never-ran", "failed", "function", "dependency", "settings", "unrecorded", "rebuilt"};
  return k_codes.at(static_cast<std::size_t>(type));
}

std::string AffectedReason::message() const {
  switch (type) {
    case Type::never_ran:
      return "it has never run";
    case Type::failed:
      return "it failed last time";
    case Type::function:
      return fmt::format("it ran {}, which has changed in {}", function, file);
    case Type::settings:
      return variable.empty() ? "it last ran with other flags or settings"
                              : fmt::format("the variable {} has changed", variable);
    case Type::unrecorded:
      return "its last run left no record of what it opened";
    case Type::rebuilt:
      return "its programs were built again";
    default:
      return fmt::format("it depends on {}, which has changed{}{}", file, doubt.empty() ? "" : "; ",
                         doubt);
  }
}

}  // namespace assay
