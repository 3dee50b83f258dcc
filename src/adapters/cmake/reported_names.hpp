#pragma once

#include "adapters/naming.hpp"

namespace assay::cmake {

/// That of GoogleTest's XML and `ctest --output-junit`.
const Naming& reported_naming();

}  // namespace assay::cmake
