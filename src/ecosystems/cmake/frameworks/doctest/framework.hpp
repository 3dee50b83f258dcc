#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

std::shared_ptr<const NativeFramework> make_doctest_framework();

}  // namespace assay::cmake
