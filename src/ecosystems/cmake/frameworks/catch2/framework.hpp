#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

/// Versions 2 and 3.
std::shared_ptr<const NativeFramework> make_catch2_framework();

}  // namespace assay::cmake
