// A VSTest test host without its console, which would take as long to start as the host does, and
// would read and write each result once more. It reports in the same messages as the console.
#pragma once

#include <memory>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// With `keeps_spare`, a warm pool has the next one waiting.
std::shared_ptr<const SessionRecipe> vstest_testhost(const Assembly& assembly, bool keeps_spare);
void order_run_in_host(Session& host, const Assembly& assembly, const Request& request);

}  // namespace assay::dotnet
