// Reads what runtime/javascript/coverage has recorded.
#pragma once

#include <string>
#include <vector>

#include "interfaces/services.hpp"

namespace assay::javascript {

struct RecordedTraces {
  std::vector<ProcessTrace> traces;
  /// Compiled scripts that ran, and have no source map.
  Strings unmapped;
};

/// `nodes` are in the order of the numbers that the runtime knows them by. It blocks.
Result<RecordedTraces> read_traces(const std::string& file, const Nodes& nodes,
                                   const Project& project, const std::string& root);

}  // namespace assay::javascript
