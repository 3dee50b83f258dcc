#pragma once

#include "engine/record/run_access.hpp"

namespace assay {

/// For a build that can read anything, once its `spans` have ended. It blocks.
BuildAccess access_of_build(RunAccess& run, FileSurvey& survey, const RunAccess::Spans& spans,
                            const SourceRules& rules, const InputRecord& inputs,
                            const std::optional<BuildAccess>& earlier);

}  // namespace assay
