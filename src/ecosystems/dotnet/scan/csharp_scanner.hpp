#pragma once

#include <string_view>

#include "model/tree/declaration.hpp"

namespace assay::dotnet {

FileScan scan_csharp(std::string_view text);

}  // namespace assay::dotnet
