#pragma once

#include "ecosystems/go/project/module_setup.hpp"
#include "interfaces/job.hpp"

namespace assay::go {

/// The module's gotest, once it is known to be new enough.
Task<Result<GotestCli>> find_gotest(RunServices& services, const ModuleSetup& setup,
                                    const Settings& settings);

/// As `find_gotest`, with offers to upgrade or to declare it. Without one, `tests` err.
Task<std::optional<Strings>> gotest_for(RunServices& services, ProjectContext& context,
                                        const ModuleSetup& setup, const Nodes& tests);

}  // namespace assay::go
