#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

namespace assay::dotnet {

/// The value of `VSTestBlameHangTimeout`, such as "90s" or "2 minutes". Nothing if it is empty.
Result<std::optional<Duration>> parse_hang_timeout(std::string_view text);

}  // namespace assay::dotnet
