#pragma once

#include <string>

#include "adapters/dotnet/driver.hpp"
#include "adapters/job.hpp"

namespace assay::dotnet {

/// Compiles runtime/dotnet/ExpectoHook.cs against the assembly's own Expecto and FSharp.Core,
/// unless `folder` has it already. Gives its path.
Task<Result<std::string>> compile_expecto_hook(Host& host, const Assembly& assembly,
                                               std::string folder);

}  // namespace assay::dotnet
