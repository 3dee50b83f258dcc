// The rules that turn what frameworks say into verdicts, where a framework leaves that open. They
// are pure, and each stands here once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "interfaces/launch.hpp"
#include "interfaces/plan.hpp"

namespace assay {

/// What the tests of one process have come to, whether or not they were asked for.
struct ProcessTally {
  bool has_failure = false;
  bool has_repeat = false;
  /// The name of a test that failed when it ran a second time. It has no result to go in.
  std::string failed_repeat;
};

/// What went wrong in a finished run that no test's result accounts for. Empty if nothing did.
std::string fault_of(const Finished& finished, const Exit& exit, const Traits& traits,
                     const ProcessTally& tally);

/// The results of the tests that focus or an exclusion keeps from running.
std::vector<std::pair<const Node*, TestResult>> results_by_marker(std::span<const Marking> markings,
                                                                  bool forbids_focus);

/// What a group's own result means.
struct GroupVerdicts {
  /// For its selected tests that never started.
  std::optional<TestResult> unreached;
  std::optional<TestResult> own;
};
GroupVerdicts verdicts_of_group(TestResult result, bool has_failed_test);

}  // namespace assay
