#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay::go {

/// The value of a Go string literal, in double quotes or back quotes.
std::optional<std::string> unquote(std::string_view literal);

}  // namespace assay::go
