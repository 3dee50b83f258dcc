#pragma once

#include <optional>
#include <string>

#include "base/text/text.hpp"

namespace assay::cli {

/// For the first of these words that is another test tool's option: what to write in its place.
std::optional<std::string> answer_to_habit(const Strings& words);

}  // namespace assay::cli
