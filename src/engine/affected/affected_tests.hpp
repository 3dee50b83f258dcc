// Which tests `--affected` runs. Whatever is not shown to be beyond a change's reach is within it.
#pragma once

#include <unordered_map>

#include "engine/affected/change_detector.hpp"
#include "engine/affected/git_changes.hpp"

namespace assay {

/// What becomes of one project's selected tests.
struct AffectedTests {
  /// By id. Tests that only the runner knows of yet are chosen too.
  std::unordered_map<std::string, AffectedReason> chosen;
  /// The ids of the topmost nodes that hold nothing else.
  Strings spared;
  /// Tests that only its sources' changes reach, by id, with what had been built for each.
  std::unordered_map<std::string, Hash> products;
  /// It must be built even if no test is chosen, as that may fail or bring new tests.
  bool needs_build = false;
  /// There is more to it than failures and tests that never ran.
  bool has_change = false;

  [[nodiscard]] bool takes_part() const { return needs_build || !chosen.empty(); }
};

/// By the changes since each test's last run. With `measures_edits`, enough tests are chosen to
/// leave no file's coverage stale.
AffectedTests assess(Workspace& workspace, InputHasher& hasher, const LoadedProject& project,
                     const Selection& selection, bool measures_edits);
/// By git's changes, for a project that is built from `inputs`.
AffectedTests assess(Workspace& workspace, const LoadedProject& project, const Selection& selection,
                     const GitChanges& changes, const InputRecord& inputs);

/// Spares the chosen tests whose causes `stays` rejects.
AffectedTests narrowed(AffectedTests affected_tests, const Tree& tree,
                       const std::function<bool(const AffectedReason&)>& stays);

}  // namespace assay
