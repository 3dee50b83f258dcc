// vstest.console in design mode. One serves any number of requests and assemblies, and starts a
// test host for each request.
#pragma once

#include <memory>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

std::shared_ptr<const SessionRecipe> vstest_console(const Assembly& assembly);
void order_discovery(Session& console, const Assembly& assembly, bool is_filtered);
void order_run_through_console(Session& console, const Assembly& assembly, const Request& request);
void confirm_attachment(Session& console);

}  // namespace assay::dotnet
