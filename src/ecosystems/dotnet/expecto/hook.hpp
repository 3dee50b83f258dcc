#pragma once

#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// Compiles runtime/dotnet/ExpectoHook.cs against the assembly's own Expecto and FSharp.Core,
/// unless `folder` has it already. Gives its path.
Task<Result<std::string>> compile_expecto_hook(RunServices& services, const Assembly& assembly,
                                               std::string folder);

}  // namespace assay::dotnet
