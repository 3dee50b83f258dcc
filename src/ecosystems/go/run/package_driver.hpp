#pragma once

#include "ecosystems/go/project/test_binary.hpp"

namespace assay::go {

std::shared_ptr<Driver> make_package_driver(const TestBinary& binary, ProjectContext& context);

}  // namespace assay::go
