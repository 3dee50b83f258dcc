#pragma once

#include <memory>
#include <vector>

#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {

/// What is to be built ahead of a package's tests, and how they run.
struct Work {
  std::vector<Stage> steps;
  /// Without this, the package has configurations.
  std::shared_ptr<CommandTests> scripted;
  /// The test script may build on its way to its first framework, and to later ones.
  bool builds_first = false;
  bool builds_late = false;
};

Result<Work> plan_work(const ProjectContext& context, const Json& manifest);

}  // namespace assay::javascript
