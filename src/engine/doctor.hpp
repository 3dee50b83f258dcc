#pragma once

#include <vector>

#include "engine/workspace.hpp"
#include "model/finding.hpp"

namespace assay {

/// What was found in a workspace, what is missing, and how to get it.
/// It asks tools for their versions, but runs none of the workspace's code.
std::vector<Finding> examine(Workspace& workspace);

}  // namespace assay
