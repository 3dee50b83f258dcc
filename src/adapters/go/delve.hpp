// Runs test binaries under Delve. Its headless server speaks both the Debug Adapter Protocol and
// the protocol of `dlv connect`, and the binary's output still comes to assay.
#pragma once

#include <string>

#include "adapters/runner.hpp"
#include "model/debugging.hpp"

namespace assay::go {

Result<std::string> find_delve(const Environment& environment);

/// As `Attempt::execute`, but the exit is Delve's, which does not pass on the binary's.
Task<Result<Exit>> execute_under_delve(Attempt& attempt, Launch launch, Debugging debugging);

}  // namespace assay::go
