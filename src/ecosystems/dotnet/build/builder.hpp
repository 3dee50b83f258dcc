#pragma once

#include "interfaces/build_system.hpp"

namespace assay::dotnet {

/// Projects that share an SDK and a solution are built by one run of MSBuild.
Result<std::unique_ptr<Builder>> make_builder(RunServices& services);

}  // namespace assay::dotnet
