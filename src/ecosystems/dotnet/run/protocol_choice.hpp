#pragma once

#include <memory>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// Gives the assembly the settings and the command that `dotnet test` would.
/// Null for an assembly that is not meant to have tests, such as a library of helpers. An error
/// says why its tests cannot run.
Task<Result<std::unique_ptr<Protocol>>> choose_protocol(ProjectContext& context,
                                                        Assembly& assembly);

}  // namespace assay::dotnet
