#pragma once

#include "interfaces/build_system.hpp"

namespace assay::go {

/// For the packages of the module of `first`. Those whose kept binary is current need no go
/// command. The others are built together, and each is delivered as it is linked.
Task<Result<std::unique_ptr<Builder>>> make_module_builder(ProjectContext& first);

}  // namespace assay::go
