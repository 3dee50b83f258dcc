#pragma once

#include "engine/affected/git.hpp"
#include "engine/workspace/workspace.hpp"
#include "importers/imported_run.hpp"

namespace assay {

struct Split {
  /// For the shard's reports. The run adds to it.
  std::shared_ptr<const ShardManifest> mark;
  /// Whether the timings have any of the selected tests.
  bool is_timed = false;
};

/// Gives each project its `shard_assignment` of the selection, and a tree that is as in a fresh
/// checkout. The checkout's other commit is that of `--since`.
Split split_into_shards(std::vector<LoadedProject>& projects, const std::string& root,
                        const Selection& selection, Shard shard, const ImportedRun& timings,
                        const Checkout& checkout);

}  // namespace assay
