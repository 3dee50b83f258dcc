#pragma once

#include "interfaces/capabilities/native_tests.hpp"

namespace assay::go {

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request);

}  // namespace assay::go
