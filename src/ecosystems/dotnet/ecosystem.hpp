#pragma once

#include <memory>

#include "interfaces/adapter.hpp"

namespace assay::dotnet {

std::unique_ptr<Adapter> make_adapter();

}  // namespace assay::dotnet
