// What VSTest's console and its test hosts have in common.
#pragma once

#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// False if the session ends first.
Task<bool> agree_on_protocol(Session& session);
void send_vstest(Session& session, std::string_view type, std::string_view payload);
/// A message for each result costs as much as a quick test. A crash then loses some results, and
/// their tests run again.
bool is_worth_batching(const Request& request);

/// Leaves `wire` empty.
TestCase vstest_case(const Json& object, const Assembly& assembly);
TestResult vstest_result(const Json& object, const std::string& root);
std::string vstest_output(const Json& result);

}  // namespace assay::dotnet
