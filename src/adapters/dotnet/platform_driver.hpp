#pragma once

#include <memory>

#include "adapters/dotnet/driver.hpp"

namespace assay::dotnet {

/// Talks to a Microsoft.Testing.Platform program in server mode. Each serves one request.
std::unique_ptr<Driver> make_platform_driver(const Assembly& assembly);

}  // namespace assay::dotnet
