// What C and assembly include. The go command knows only of the files in a package's own folder,
// and its cache goes stale when another one changes.
#pragma once

#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "model/changes/inputs.hpp"

namespace assay::go {

/// The places outside its own sources where a package's includes are, or would be found first.
/// `compiler_flags` give the folders to search. It goes by the text alone, and errs towards more.
std::vector<Input> included_by(const std::string& folder, const Strings& sources,
                               const Strings& compiler_flags);

}  // namespace assay::go
