#pragma once

#include <string_view>

#include "adapters/cmake/places.hpp"

namespace assay::cmake {

/// The errored result for the output of a failed configure or build: its first error, at its line.
TestResult build_error(std::string_view output, const Places& places);

}  // namespace assay::cmake
