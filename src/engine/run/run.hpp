#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/run/warm_state.hpp"
#include "engine/workspace/workspace.hpp"
#include "model/run/run_observer.hpp"
#include "model/run/run_options.hpp"

namespace assay {

struct RunOutcome {
  Summary summary;
  bool interrupted = false;
  /// The selectors that matched nothing.
  std::vector<Selector> unmatched;
  /// Why a selected test that the source suggests was left out, if one was.
  std::string absence;
  /// `--affected` or `--shard` has left out tests.
  bool has_spared = false;
  /// False if it needed a change, and found none.
  bool has_begun = true;
  /// The selection has reached some project.
  bool has_projects = true;
  /// Which gate the run has not passed.
  std::optional<std::string> breach;

  /// Whether the selection, or a part of it, matched no test.
  [[nodiscard]] bool has_mismatch() const {
    return !unmatched.empty() || (summary.total() == 0 && !has_spared);
  }
};

/// What one run works on. Front ends get one through `Service`.
struct RunScope {
  Workspace& workspace;
  std::vector<LoadedProject>& projects;
  const Selection& selection;
  const RunOptions& options;
  RunObserver& observer;
  Cancellation& cancellation;
};

/// Builds and runs the selected tests. It is an error, and nothing has run, if no project can.
Task<Result<RunOutcome>> run_tests(WarmState& warm_state, const RunScope& scope);

}  // namespace assay
