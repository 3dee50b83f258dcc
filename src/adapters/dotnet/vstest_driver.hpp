#pragma once

#include <memory>

#include "adapters/dotnet/driver.hpp"

namespace assay::dotnet {

/// For an assembly with a test adapter. Cases go back as the objects that they came as.
std::unique_ptr<Driver> make_vstest_driver(const Assembly& assembly);

}  // namespace assay::dotnet
