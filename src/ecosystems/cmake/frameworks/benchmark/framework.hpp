#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

/// Google Benchmark.
std::shared_ptr<const Framework> make_benchmark_framework();

}  // namespace assay::cmake
