#pragma once

#include <string_view>
#include <vector>

#include "model/tree/declaration.hpp"

namespace assay::cmake {

/// What Google Benchmark's macros register in a C++ file, each at its function if that is there. A
/// key is the start of the names that the program gives: `BM_Sort`, or `Fixture/Name`.
std::vector<Declaration> scan_benchmarks(std::string_view text);

}  // namespace assay::cmake
