// The objects of VSTest's design mode protocol, version 7.
#pragma once

#include <string>

#include "adapters/dotnet/driver.hpp"

namespace assay::dotnet {

/// Leaves `wire` empty.
TestCase vstest_case(const Json& object, const Assembly& assembly);
TestResult vstest_result(const Json& object, const std::string& root);
std::string vstest_output(const Json& result);

}  // namespace assay::dotnet
