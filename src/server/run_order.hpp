#pragma once

#include "base/json.hpp"
#include "model/run_options.hpp"
#include "model/selection.hpp"

namespace assay::server {

/// A run, as `assay/run` and the commands ask for one.
struct RunOrder {
  Selection selection;
  RunOptions options;
  /// The client's name for it, as JSON. Without one, the client is told in messages for people.
  std::string name;
  /// For its progress, as JSON; empty for none.
  std::string progress_token;
};

/// `mode` is "run", "debug" or "discover".
Result<RunOrder> read_run_order(const Json& params, std::string_view mode);

}  // namespace assay::server
