#pragma once

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

std::shared_ptr<SimpleDriver> make_gtest_driver(const NativeProgram& program,
                                                ProjectContext& context);

}  // namespace assay::cmake
