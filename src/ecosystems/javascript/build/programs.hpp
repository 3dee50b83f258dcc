// The ways in which a package's tests run, as programs.
#pragma once

#include <memory>

#include "ecosystems/javascript/project/configurations.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "interfaces/build_system.hpp"

namespace assay::javascript {

/// For a package that is run by its test script.
Result<std::shared_ptr<CommandTests>> scripted_tests(const ProjectContext& context,
                                                     const Json& manifest);

/// For one that has configurations: those, and then the rest of its test script.
Result<Programs> programs_of(const Configurations& configurations, const InputRecord& inputs,
                             const ProjectContext& context);

}  // namespace assay::javascript
