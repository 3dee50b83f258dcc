#pragma once

#include <vector>

#include "engine/workspace/workspace.hpp"
#include "model/doctor_line.hpp"

namespace assay {

/// What was found in a workspace, what is missing, and how to get it.
/// It asks tools for their versions, but runs none of the workspace's code.
std::vector<DoctorLine> examine(Workspace& workspace);

}  // namespace assay
