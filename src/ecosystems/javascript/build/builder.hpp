#pragma once

#include "interfaces/build_system.hpp"

namespace assay::javascript {

/// It runs the compile steps that are not left to the test script, and says how the tests run.
Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context);

}  // namespace assay::javascript
