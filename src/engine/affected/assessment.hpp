// Which tests `--affected` runs. Whatever is not shown to be beyond a change's reach is within it.
#pragma once

#include "engine/affected/affected_tests.hpp"
#include "engine/affected/file_survey.hpp"
#include "engine/affected/git_changes.hpp"
#include "model/run/run_options.hpp"

namespace assay {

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

/// Those of the pending tests that a new build has affected.
Choices affected_by_build(FileSurvey& survey, const LoadedProject& project,
                          const AffectedTests& affected_tests, const BuildRecord& build);
/// The tests for which nothing has changed since these earlier results of theirs.
Nodes unaffected_among(FileSurvey& survey, const LoadedProject& project, const RunOptions& options,
                       const std::vector<std::pair<const Node*, LastResult>>& results);

}  // namespace assay
