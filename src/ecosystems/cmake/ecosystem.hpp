#pragma once

#include <memory>

#include "interfaces/adapter.hpp"

namespace assay::cmake {

/// Each top-level CMake project that enables testing is a project.
std::unique_ptr<Adapter> make_adapter();

}  // namespace assay::cmake
