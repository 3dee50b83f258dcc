// Runs test binaries under Delve. Its headless server speaks both the Debug Adapter Protocol and
// the protocol of `dlv connect`, and the binary's output still comes to assay.
#pragma once

#include "interfaces/capabilities/debugging.hpp"

namespace assay::go {

Result<std::shared_ptr<const Debugger>> find_delve(const Environment& environment,
                                                   const Debugging& debugging);

}  // namespace assay::go
