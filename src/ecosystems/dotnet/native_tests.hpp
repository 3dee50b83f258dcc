#pragma once

#include "interfaces/capabilities/native_tests.hpp"

namespace assay::dotnet {

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request);

}  // namespace assay::dotnet
