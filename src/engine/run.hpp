#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/run_options.hpp"
#include "engine/workspace.hpp"
#include "model/events.hpp"

namespace assay {

struct RunOutcome {
  Summary summary;
  bool interrupted = false;
  /// The selectors that matched nothing, by their index.
  std::vector<std::size_t> unmatched;
  /// Why a selected test that the source suggests was left out, if one was.
  std::string absence;
};

/// Builds and runs the selected tests. It is an error, and nothing has run, if no project can.
/// The run is interrupted by Ctrl-C, or once `is_abandoned` says that nobody is listening.
Result<RunOutcome> run_tests(Workspace& workspace, std::vector<LoadedProject>& projects,
                             const Selection& selection, const RunOptions& options,
                             RunObserver& observer, const std::function<bool()>& is_abandoned);

}  // namespace assay
