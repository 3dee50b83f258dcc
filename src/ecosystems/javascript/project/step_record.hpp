// What a test script came down to when it last ran, so that a narrowed run needs no package
// manager.
//
// A step is kept as its shell text, with the variables that the package manager added. So wrappers,
// patterns and files such as `.env` are read afresh, and what they hold is never stored.
#pragma once

#include <optional>
#include <vector>

#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {

/// Nothing if a manifest, the package manager's settings or a variable has changed since.
std::optional<RecordedSteps> read_step_record(const ProjectContext& context);
void write_step_record(const ProjectContext& context, const std::vector<Stage>& steps);

}  // namespace assay::javascript
