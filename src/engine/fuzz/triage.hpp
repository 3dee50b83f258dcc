// What becomes of the crashers that fuzzing has found.
#pragma once

#include <vector>

#include "engine/run/run.hpp"
#include "model/bench/crasher.hpp"

namespace assay {

template <class Item>
struct CrasherOutcome {
  /// They refer to the scope's trees.
  std::vector<Item> findings;
  std::vector<Selector> unmatched;
  bool interrupted = false;
};

// For both, a selector may also name a corpus file, its folder or its id. So the scope's projects
// must be all of the workspace's. Its observer only hears of steps and warnings.

/// Decodes and replays the pending crashers, and those of the committed corpus that fail.
Task<Result<CrasherOutcome<Crasher>>> triage(WarmState& warm_state, const RunScope& scope);

/// Whether an editor has changes to a file that are not on the disk.
using IsUnsaved = std::function<bool(const std::string& file)>;

/// Makes seeds of the pending crashers. A file goes only once its seed compiles and is written.
Task<Result<CrasherOutcome<Promotion>>> promote(WarmState& warm_state, const RunScope& scope,
                                                IsUnsaved is_unsaved);

}  // namespace assay
