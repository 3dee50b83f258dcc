#pragma once

#include <memory>
#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// Starts an Expecto program with `hook` in it. Each process serves one request.
std::unique_ptr<Protocol> make_expecto_protocol(const Assembly& assembly, std::string hook);

}  // namespace assay::dotnet
