#pragma once

#include "interfaces/ecosystem.hpp"

namespace assay::dotnet {

Ecosystem make_ecosystem();

}  // namespace assay::dotnet
