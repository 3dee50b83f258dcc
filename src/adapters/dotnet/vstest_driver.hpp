#pragma once

#include <memory>

#include "adapters/dotnet/driver.hpp"

namespace assay::dotnet {

/// Talks to vstest.console in design mode. One console serves any number of requests and
/// assemblies, and starts a test host for each.
std::unique_ptr<Driver> make_vstest_driver(const Assembly& assembly);

}  // namespace assay::dotnet
