#pragma once

#include <string_view>

#include "model/tree/declaration.hpp"

namespace assay::dotnet {

/// Finds the tests that attributes mark, and those of Expecto.
FileScan scan_fsharp(std::string_view text);

}  // namespace assay::dotnet
