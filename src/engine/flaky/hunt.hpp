// `assay flaky`. Each trial is an ordinary run of some tests, so the command that the answer gives
// does just what was seen to fail.
#pragma once

#include "engine/run/run.hpp"

namespace assay {

constexpr Duration k_default_hunt_budget = std::chrono::minutes(5);

/// Tells the observer a diagnosis for each selected test that fails, or one that none does. The
/// outcome has a `breach` if it saw a failure. A `budget` of zero is no limit.
Task<Result<RunOutcome>> hunt_flaky_tests(Duration budget, WarmState& warm_state,
                                          const RunScope& scope);

}  // namespace assay
