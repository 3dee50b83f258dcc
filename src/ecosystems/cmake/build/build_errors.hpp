#pragma once

#include <string_view>

#include "ecosystems/cmake/path_resolver.hpp"

namespace assay::cmake {

/// The errored result for the output of a failed configure or build: its first error, at its line.
TestResult build_error(std::string_view output, const PathResolver& places);

}  // namespace assay::cmake
