// The pipeline's step "run": each unit waits for those before it and for its slots, and then runs.
#pragma once

#include "engine/execute/result_merger.hpp"

namespace assay {

Task<> execute_plan(ProjectJob& job, const Plan& plan);
/// With timeouts, resumption after a crash, and retries. Its results go to `sink`.
Task<> execute_unit(ProjectJob& job, const TestUnit& unit, const ResultSink& sink);

}  // namespace assay
