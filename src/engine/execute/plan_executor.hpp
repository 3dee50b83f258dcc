// The pipeline's step "run": each unit waits for those before it and for its slots, and then runs.
#pragma once

#include "engine/execute/result_merger.hpp"

namespace assay {

/// One pass over a plan. Only a repeated run has more than one.
struct PlanRound {
  std::size_t number = 0;
  std::optional<int> seed;
};

Task<> execute_round(ProjectJob& job, const Plan& plan, PlanRound round, const ResultSink& sink);

/// With timeouts, resumption after a crash, and retries.
Task<> execute_unit(ProjectJob& job, const TestUnit& unit, const ResultSink& sink,
                    PlanRound round = {});

}  // namespace assay
