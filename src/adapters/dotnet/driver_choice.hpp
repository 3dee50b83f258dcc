#pragma once

#include <memory>

#include "adapters/dotnet/driver.hpp"
#include "adapters/job.hpp"

namespace assay::dotnet {

/// Null for an assembly that is not meant to have tests, such as a library of helpers. An error
/// says why its tests cannot run.
Task<Result<std::unique_ptr<Driver>>> choose_driver(Host& host, Job& job, const Assembly& assembly);

}  // namespace assay::dotnet
