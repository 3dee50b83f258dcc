#pragma once

#include <unordered_set>

#include "engine/affected/file_survey.hpp"
#include "model/tree/status.hpp"

namespace assay {

/// The ids of the nodes whose last results a change to a file has outdated. Flags and variables do
/// not count, since only a run has any. It blocks.
std::unordered_set<std::string> stale_nodes(FileSurvey& survey, const Ecosystem& ecosystem,
                                            const Project& project, const Node& root);

/// Each node's verdict, and whether it is stale.
Statuses statuses_of(Workspace& workspace, const std::vector<LoadedProject>& projects);

}  // namespace assay
