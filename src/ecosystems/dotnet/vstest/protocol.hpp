#pragma once

#include <memory>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// For an assembly with a test adapter. Cases go back as the objects that they came as.
std::unique_ptr<Protocol> make_vstest_protocol(const Assembly& assembly);

}  // namespace assay::dotnet
