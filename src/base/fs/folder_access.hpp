#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace assay {

/// Fails if `folder`, or one between it and `root`, is there but cannot be read. What a listing
/// lacks may then still exist.
Result<> check_folder_access(const std::string& root, std::string_view folder);

}  // namespace assay
