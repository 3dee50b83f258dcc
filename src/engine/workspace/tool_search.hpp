#pragma once

#include <optional>

#include "base/async/task.hpp"
#include "engine/workspace/workspace.hpp"

namespace assay {

/// Looks further for the tools that PATH lacks, as it does in an editor started from a desktop:
/// first on the PATH of the user's login shell, then in each ecosystem's usual folders.
class ToolSearch {
 public:
  /// Adds to the workspace's PATH, if a project needs that.
  Task<> complete(Workspace& workspace, const std::vector<LoadedProject>& projects);

 private:
  std::optional<Strings> m_login_path;
};

}  // namespace assay
