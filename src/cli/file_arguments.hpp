#pragma once

#include <string>

#include "cli/arguments.hpp"

namespace assay::cli {

/// Makes the paths of files relative to the workspace, `root`, where they were to `current`, a
/// folder in it. Those of the selection are left to `selection_from`.
Arguments with_paths_from_root(Arguments arguments, const std::string& root,
                               const std::string& current);

}  // namespace assay::cli
