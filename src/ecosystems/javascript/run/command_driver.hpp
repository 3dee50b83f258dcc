#pragma once

#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {

/// Runs a project's own command, and listens in.
std::shared_ptr<Driver> make_command_driver(const CommandTests& program, ProjectContext& context);

}  // namespace assay::javascript
