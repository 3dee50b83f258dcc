#pragma once

#include "ecosystems/cmake/native_framework.hpp"
#include "interfaces/build_system.hpp"

namespace assay::cmake {

/// It configures if need be, builds, and asks CTest for the programs.
Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context,
                                                    const NativeFrameworks& frameworks);

}  // namespace assay::cmake
