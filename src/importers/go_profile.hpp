#pragma once

#include <optional>
#include <string_view>

#include "model/changes/coverage.hpp"

namespace assay {

/// From what follows the file's name in a line of Go's cover profile. Its columns count bytes.
std::optional<Region> go_block_in(std::string_view text);

}  // namespace assay
