// Runs test binaries under Delve. Its headless server speaks both the Debug Adapter Protocol and
// the protocol of `dlv connect`, and the binary's output still comes to assay.
#pragma once

#include <string>

#include "interfaces/runner.hpp"
#include "model/run/debugging.hpp"

namespace assay::go {

struct Delve {
  std::string program;
  Debugging debugging;
};

Result<Delve> find_delve(const Environment& environment, const Debugging& debugging);

/// As `Attempt::execute`, but the exit is Delve's, which does not pass on the binary's.
Task<Result<Exit>> execute_under_delve(Attempt& attempt, Launch launch, Delve delve);

}  // namespace assay::go
