#pragma once

#include "interfaces/capabilities/native_tests.hpp"

namespace assay::javascript {

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request);

}  // namespace assay::javascript
