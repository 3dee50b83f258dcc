#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

/// Each test of `add_test` is one node, which is judged as CTest would.
std::shared_ptr<const Framework> make_ctest_framework();

}  // namespace assay::cmake
