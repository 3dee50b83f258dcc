#pragma once

#include <memory>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// Null for an assembly that is not meant to have tests, such as a library of helpers. An error
/// says why its tests cannot run.
Task<Result<std::unique_ptr<Protocol>>> choose_protocol(RunServices& services,
                                                        ProjectContext& context,
                                                        const Assembly& assembly);

}  // namespace assay::dotnet
