// A workspace as the disk and the store have it at one moment. Taking one stores only scans, so a
// half-saved file or a branch in mid-switch costs no test its history.
#pragma once

#include <map>
#include <memory>
#include <unordered_set>

#include "engine/workspace/workspace.hpp"

namespace assay {

struct ProjectSnapshot {
  const Ecosystem* ecosystem = nullptr;
  /// Shared with later snapshots for as long as its sources and its records stay.
  std::shared_ptr<const Tree> tree;
  std::shared_ptr<const Failures> failures;
  /// The files in which their places were looked for, with their stamps.
  std::map<std::string, Hash> failure_files;
  /// Of its benchmarks, on this platform.
  std::shared_ptr<const Trends> trends = std::make_shared<const Trends>();
  /// Stands for those sources and records. With `k_no_hash`, they are read again.
  Hash signature = k_no_hash;
  /// The ids of the nodes whose verdicts are out of date.
  std::unordered_set<std::string> stale;
  /// Whether the inputs of each benchmark's last measurement are, by their digest.
  std::map<Hash, bool> stale_inputs;
};

struct Snapshot {
  /// By id.
  std::map<std::string, ProjectSnapshot> projects;
  /// Where a change can matter, as absolute paths.
  Strings folders;
  /// Written whenever the store's results change. Empty without a store.
  std::string store_signal;
  /// Of imported coverage, which belongs to no project.
  std::int64_t import_revision = 0;
  Strings warnings;
};

/// Only the projects' roots, which is quick however many tests they hold.
Snapshot sketch_of(Workspace& workspace);

/// Reads only the projects that have changed since `earlier`.
Snapshot snapshot_of(Workspace& workspace, const Snapshot& earlier);

}  // namespace assay
