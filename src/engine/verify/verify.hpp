// `assay verify`: runs the projects' own test commands and then assay, and compares the two.
#pragma once

#include "engine/run/run.hpp"
#include "model/run/verification.hpp"

namespace assay {

/// Each project that the selection reaches runs whole. The observer gets only notices and warnings.
Task<Result<RunOutcome>> verify_tests(Verification& verification, WarmState& warm_state,
                                      const RunScope& scope);

}  // namespace assay
