#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

std::shared_ptr<const NativeFramework> make_gtest_framework();

}  // namespace assay::cmake
