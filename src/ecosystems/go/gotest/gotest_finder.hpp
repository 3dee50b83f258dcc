#pragma once

#include "ecosystems/go/project/module_setup.hpp"
#include "interfaces/services.hpp"

namespace assay::go {

/// The module's gotest, once it is known to be new enough.
Task<Result<GotestCli>> find_gotest(RunServices& services, const ModuleSetup& setup,
                                    const Settings& settings);

/// The command of that gotest, with offers to upgrade or to declare it.
Task<Result<Strings>> gotest_for(ProjectContext& context, const ModuleSetup& setup);

}  // namespace assay::go
