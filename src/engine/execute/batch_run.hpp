// Runs one batch as its runner asks, and says how that ended, as one of a few cases.
#pragma once

#include <string>
#include <variant>

#include "engine/execute/test_process.hpp"

namespace assay {

/// How far a process's reports can be trusted to show which test it was running.
enum class Reporting : std::uint8_t { live, late, silent };

namespace outcome {

struct NotStarted {
  std::string why;
};
/// The framework reported the end of its run, and no test was left running.
struct Completed {
  Exit exit;
  /// Something went wrong that no test's result accounts for.
  std::string fault;
  const Node* culprit = nullptr;
  bool is_cut_short = false;
  std::string declined;
};
struct Crashed {
  /// "the test process exited with code 2".
  std::string how;
  const Node* culprit = nullptr;
  Reporting reporting = Reporting::live;
  /// See `Vanished`.
  bool has_only_failed = false;
};
/// It was stopped for `TestProcess::hung`.
struct Hung {
  const Node* culprit = nullptr;
  Reporting reporting = Reporting::live;
};
/// The run is ending, or Ctrl-Z may have caused a failure. No test is to blame.
struct Interrupted {};

}  // namespace outcome

using ProcessOutcome = std::variant<outcome::NotStarted, outcome::Completed, outcome::Crashed,
                                    outcome::Hung, outcome::Interrupted>;

Task<ProcessOutcome> launch_batch(ProjectJob& job, const TestUnit& unit, const Batch& batch,
                                  TestProcess& process);

}  // namespace assay
