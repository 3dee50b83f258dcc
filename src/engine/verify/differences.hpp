#pragma once

#include <unordered_map>

#include "engine/verify/native_run.hpp"
#include "engine/workspace/workspace.hpp"

namespace assay {

struct OwnVerdict {
  Verdict verdict = Verdict::errored;
  Reason reason = Reason::none;
};

/// What assay's run gave, by id.
using OwnVerdicts = std::unordered_map<std::string, OwnVerdict>;

/// `projects` are those that the native command has run. Their trees learn the tests of its
/// reports, so they must not be stored.
CommandComparison compare_results(const NativeTests& plan, const NativeOutcome& native,
                                  const OwnVerdicts& own,
                                  const std::vector<LoadedProject>& projects,
                                  const std::string& root);

}  // namespace assay
