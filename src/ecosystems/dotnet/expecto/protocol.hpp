#pragma once

#include <memory>
#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// Starts an Expecto program with a hook in it. Each process serves one request.
Task<Result<std::unique_ptr<Protocol>>> make_expecto_protocol(ProjectContext& context,
                                                              const Assembly& assembly);

}  // namespace assay::dotnet
