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
  /// Spared tests that are chosen after all if the build changes what they use. Where that cannot
  /// be seen in their records, each has what had been built for it.
  std::unordered_map<std::string, Hash> pending;
  /// It must be built even if no test is chosen, as that may fail or bring new tests.
  bool needs_build = false;
  /// There is more to it than failures and tests that never ran.
  bool has_change = false;

  [[nodiscard]] bool takes_part() const { return needs_build || !chosen.empty(); }
};

/// Stands for the flags and settings of a run that can change a verdict.
Hash settings_digest(const Workspace& workspace, const Ecosystem& ecosystem,
                     const RunOptions& options);

/// By the changes since each test's last run. For a run that records coverage, enough tests are
/// chosen to leave no file's coverage stale.
AffectedTests assess(FileSurvey& survey, const LoadedProject& project, const Selection& selection,
                     const RunOptions& options);
/// By git's changes, for a project that is built from `inputs`.
AffectedTests assess(FileSurvey& survey, const LoadedProject& project, const Selection& selection,
                     const RunOptions& options, const GitChanges& changes,
                     const InputRecord& inputs);

using Choices = std::unordered_map<std::string, AffectedReason>;

/// Those of the pending tests that a new build has affected.
Choices affected_by_build(FileSurvey& survey, const LoadedProject& project,
                          const AffectedTests& affected_tests, const BuildRecord& build);
/// Chooses tests that were spared.
void choose_after_all(AffectedTests& affected_tests, const Tree& tree, const Choices& choices);

/// Spares the chosen tests whose causes `stays` rejects.
AffectedTests narrowed(AffectedTests affected_tests, const Tree& tree,
                       const std::function<bool(const AffectedReason&)>& stays);

}  // namespace assay
