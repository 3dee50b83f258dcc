#pragma once

#include <string>

#include "base/result.hpp"

namespace assay {

/// Writes an archive's files below a folder. It makes no links, and refuses an entry that would lie
/// elsewhere, more than 100,000 of them, or more than 1 GiB in all.
Result<> unpack_zip(const std::string& archive, const std::string& folder);

}  // namespace assay
