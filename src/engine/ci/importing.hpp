#pragma once

#include "engine/workspace/workspace.hpp"
#include "importers/imported_run.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

struct ReportFile {
  /// As the user wrote it.
  std::string name;
  /// Absolute.
  std::string path;
  ImportedRun content;
};

/// `name` is relative to the workspace, or `-` for the standard input.
Result<ReportFile> read_report_file(const Workspace& workspace, const std::string& name);

struct ImportOutcome {
  Summary summary;
  /// There were results, shards, or the coverage of a file of the workspace.
  bool has_found_any = false;
  /// A shard's selection, or a part of it, matched no test.
  bool has_mismatch = false;
  /// The shards that were stopped early.
  Strings unfinished;
};

/// Merges reports into the store, and tells the observer of them as of one run. It is an error, and
/// nothing is stored, if they are shards that do not make a whole. With `is_partial`, some may
/// lack.
Result<ImportOutcome> import_reports(Workspace& workspace, std::vector<ReportFile> files,
                                     bool is_partial, RunObserver& observer);

}  // namespace assay
