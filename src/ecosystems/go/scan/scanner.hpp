#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/tree/declaration.hpp"
#include "syntax/memory.hpp"

namespace assay::go {

/// The tests, examples with output, fuzz targets and benchmarks of a _test.go file, and what
/// `link_suites` makes suites of.
FileScan scan_test_file(const std::string& file, std::string_view text,
                        syntax::Memory* memory = nullptr);
/// What the go command takes a function of this name for.
std::optional<Kind> kind_of_function(std::string_view name);

}  // namespace assay::go
