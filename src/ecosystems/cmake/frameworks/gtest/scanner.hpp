#pragma once

#include <string>
#include <string_view>

#include "model/tree/declaration.hpp"

namespace assay::cmake {

/// The GoogleTest macros of a C++ file, as suite > test.
///
/// This reads tokens, because macros keep about a third of real test files from parsing as C++.
/// Every branch of an `#if` counts, except `#if 0`.
FileScan scan_gtest_file(const std::string& file, std::string_view text);

}  // namespace assay::cmake
