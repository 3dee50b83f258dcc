#pragma once

#include <memory>
#include <string>

#include "engine/workspace/workspace.hpp"

namespace assay {

/// The workspace that a folder belongs to, by the rules of docs/commands.md. `folder` is absolute,
/// without links.
Result<std::unique_ptr<Workspace>> open_workspace_around(const std::string& folder);

}  // namespace assay
