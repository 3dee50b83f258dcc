#pragma once

#include <memory>

#include "interfaces/adapter.hpp"

namespace assay::go {

/// Each package with test files is a project.
std::unique_ptr<Adapter> make_adapter();

}  // namespace assay::go
