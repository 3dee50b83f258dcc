#pragma once

#include "ecosystems/go/project/module_setup.hpp"
#include "interfaces/services.hpp"

namespace assay::go {

/// Gives a job the statements of the module's packages that have no tests, as `go test` does.
Task<> measure_untested(RunServices& services, ProjectContext& context, const ModuleSetup& setup);

}  // namespace assay::go
