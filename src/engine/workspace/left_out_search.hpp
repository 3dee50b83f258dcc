#pragma once

#include <vector>

#include "engine/workspace/workspace.hpp"
#include "model/run/left_out.hpp"

namespace assay {

/// What looks like tests in the selected folders and files, and belongs to none of `projects`.
std::vector<LeftOut> find_left_out(Workspace& workspace, const Selection& selection,
                                   const std::vector<LoadedProject>& projects);

}  // namespace assay
