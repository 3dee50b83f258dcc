#pragma once

#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "engine/service.hpp"
#include "model/run/run_options.hpp"
#include "model/run/selection.hpp"

namespace assay::server {

/// A run, as `assay/run` and the commands ask for one.
struct RunOrder {
  Selection selection;
  RunOptions options;
  /// The client's name for it, as JSON. Without one, the client is told in messages for people.
  std::string name;
  /// For its progress, as JSON; empty for none.
  std::string progress_token;
  /// Other work than a run, which gets all of the workspace's projects.
  Service::Work work;
  /// That work is the search for the cause of a failure.
  bool is_hunt = false;
};

/// `mode` is "run", "debug", "coverage", "discover", "bench", "fuzz" or "flaky".
Result<RunOrder> read_run_order(const Json& params, std::string_view mode);

/// Empty if all that was asked for was there.
std::string shortfall_of(const RunOrder& order, const RunOutcome& outcome);
/// The reply to `assay/run`.
JsonObject conclusion_of(const RunOrder& order, const RunOutcome& outcome);

}  // namespace assay::server
