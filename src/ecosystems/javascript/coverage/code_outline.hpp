#pragma once

#include <optional>
#include <string_view>

#include "model/changes/code_outline.hpp"

namespace assay::javascript {

/// Nothing for a script that does not parse, or is too large or too deep.
std::optional<CodeOutline> outline_functions(std::string_view file, std::string_view text);

}  // namespace assay::javascript
