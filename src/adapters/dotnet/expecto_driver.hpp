#pragma once

#include <memory>
#include <string>

#include "adapters/dotnet/driver.hpp"

namespace assay::dotnet {

/// Starts an Expecto program with `hook` in it. Each process serves one request.
std::unique_ptr<Driver> make_expecto_driver(const Assembly& assembly, std::string hook);

}  // namespace assay::dotnet
