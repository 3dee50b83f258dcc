#pragma once

#include <memory>

#include "ecosystems/dotnet/mtp/arguments.hpp"
#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// Talks to a Microsoft.Testing.Platform program in server mode. Each serves one request.
std::unique_ptr<Protocol> make_platform_protocol(const Assembly& assembly,
                                                 PlatformArguments arguments);

}  // namespace assay::dotnet
