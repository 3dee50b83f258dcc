// The C# of runtime/dotnet, which is compiled on first use and kept in a project's state folder.
// Each function gives the path of the assembly.
#pragma once

#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// Against the assembly's own Expecto and FSharp.Core.
Task<Result<std::string>> compile_expecto_hook(ProjectContext& context, const Assembly& assembly);
/// Against the SDK's own runtime and VSTest.
Task<Result<std::string>> compile_coverlet_host(ProjectContext& context, const Assembly& assembly);

}  // namespace assay::dotnet
