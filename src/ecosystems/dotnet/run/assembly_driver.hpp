#pragma once

#include "ecosystems/dotnet/project/target.hpp"

namespace assay::dotnet {

std::shared_ptr<Driver> make_assembly_driver(const Target& target, ProjectContext& context);

}  // namespace assay::dotnet
