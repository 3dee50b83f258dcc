#pragma once

#include <functional>

#include "engine/workspace/workspace.hpp"

namespace assay {

struct CoverageQuery {
  /// Without it, all files.
  std::function<bool(const std::string&)> wants_file;
  /// Counts only what the tests that this selects have reached.
  Selection tests;
  /// Unless it is 0, names only the tests that reach this line.
  int line = 0;
  bool wants_text = false;
  /// The keys of the footprints of a run that has just ended. Its coverage holds, whatever it
  /// wrote.
  std::set<Hash> just_recorded;
};

/// What the store has that still holds for the files as they are now. It blocks.
CoverageReport read_coverage(Workspace& workspace, const CoverageQuery& query);

}  // namespace assay
