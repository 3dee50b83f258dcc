#pragma once

#include <optional>
#include <string_view>

#include "model/changes/code_outline.hpp"

namespace assay::go {

/// Nothing for a file that is broken, uses cgo or renumbers its lines.
std::optional<CodeOutline> outline_functions(std::string_view source);

}  // namespace assay::go
