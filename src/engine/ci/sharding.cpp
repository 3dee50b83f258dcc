#include "engine/ci/sharding.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "engine/ci/result_matcher.hpp"
#include "engine/ci/shard_assignment.hpp"
#include "model/run/partition.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

using Durations = std::unordered_map<const Node*, Duration>;

/// A file that does not parse keeps what it declared before, which only this machine knows.
std::vector<FileScan> fresh_scans(const LoadedProject& loaded, const std::string& root) {
  std::vector<FileScan> scans = loaded.tree->scans();
  for (FileScan& scan : scans) {
    if (!scan.parsed) {
      const std::string text = read_text(join_path(root, scan.file)).value_or("");
      scan = loaded.ecosystem->scan(std::string(scan.file), text, nullptr);
    }
  }
  return scans;
}

std::shared_ptr<Tree> tree_of(const LoadedProject& loaded, std::vector<FileScan> scans,
                              std::vector<NodeRecord> records) {
  return std::make_shared<Tree>(loaded.id(), loaded.project.label, std::move(scans),
                                std::move(records), loaded.ecosystem->linker);
}

/// The results stay, for the order of work. The store keeps the nodes that this tree lacks.
void forget_runners(LoadedProject& loaded, const std::string& root) {
  std::vector<NodeRecord> records = loaded.tree->records();
  for (NodeRecord& record : records) {
    record.confirmed = false;
  }
  loaded.tree = tree_of(loaded, fresh_scans(loaded, root), std::move(records));
  loaded.tree->take_changes();
}

/// A parent's own time may leave out its parallel subtests.
std::optional<Duration> time_of(const Node& node, const Durations& durations) {
  std::optional<Duration> sum;
  for (const Node* child : node.children) {
    if (const auto below = time_of(*child, durations)) {
      sum = sum.value_or(Duration()) + *below;
    }
  }
  const auto own = durations.find(&node);
  return own == durations.end() ? sum : std::max(sum, std::optional(own->second));
}

struct Load {
  std::int64_t leaves = 0;
  std::optional<Duration> time;
};

/// By project and unit, which is the order in which neighbours should stay together.
using Loads = std::map<std::pair<std::size_t, ShardAssignment::Unit>, Load>;

Loads loads_of(std::vector<LoadedProject> projects, const std::string& root,
               const Selection& selection, const ImportedRun& timings) {
  // Timings bring nodes that must not reach the run.
  if (!timings.tests.empty()) {
    for (LoadedProject& loaded : projects) {
      loaded.tree = tree_of(loaded, loaded.tree->scans(), {});
    }
  }
  Durations durations;
  ResultMatcher matcher(projects, root);
  for (const Placement& placed : matcher.place(timings)) {
    if (const Reason reason = placed.test->result.reason;
        placed.home != nullptr && reason != Reason::build && reason != Reason::not_run) {
      durations[placed.home] += placed.test->result.duration;
    }
  }
  Loads loads;
  for (std::size_t index = 0; index < projects.size(); ++index) {
    const LoadedProject& loaded = projects[index];
    for (const Pick& pick : runnable(select(selection, *loaded.tree, loaded.project.name).nodes)) {
      Load& load = loads[{index, ShardAssignment::Unit::of(*pick.node)}];
      for_each_node(*pick.node,
                    [&](const Node& node) { load.leaves += node.children.empty() ? 1 : 0; });
      if (const auto time = time_of(*pick.node, durations)) {
        load.time = load.time.value_or(Duration()) + *time;
      }
    }
  }
  return loads;
}

/// In microseconds. A test that the timings lack counts as an average one.
std::vector<std::int64_t> weights_of(const Loads& loads) {
  constexpr Duration k_unit = std::chrono::microseconds(1);
  std::int64_t time = 0;
  std::int64_t timed_leaves = 0;
  for (const auto& [unit, load] : loads) {
    time += load.time.value_or(Duration()) / k_unit;
    timed_leaves += load.time ? load.leaves : 0;
  }
  const std::int64_t average = time / std::max<std::int64_t>(timed_leaves, 1);
  std::vector<std::int64_t> weights;
  for (const auto& [unit, load] : loads) {
    weights.push_back(
        std::max(load.leaves, load.time ? *load.time / k_unit : load.leaves * average));
  }
  return weights;
}

}  // namespace

Split split_into_shards(std::vector<LoadedProject>& projects, const std::string& root,
                        const Selection& selection, Shard shard, const ImportedRun& timings,
                        const Checkout& checkout) {
  const auto mark =
      std::make_shared<ShardManifest>(ShardManifest{.shard = shard, .revision = checkout.digest});
  for (LoadedProject& loaded : projects) {
    forget_runners(loaded, root);
    loaded.shard_assignment = std::make_shared<ShardAssignment>(loaded.id(), mark);
  }
  const Loads loads = loads_of(projects, root, selection, timings);
  const std::vector<int> parts = partition(weights_of(loads), shard.count);
  Split split{mark};
  Hasher digest;
  digest.add(checkout.other_commit);
  for (const LoadedProject& loaded : projects) {
    digest.add(loaded.id());
  }
  auto part = parts.begin();
  for (const auto& [place, load] : loads) {
    const auto& [project, unit] = place;
    projects[project].shard_assignment->assign(unit, *part);
    digest.add(project).add(unit.file).add(unit.line).add(unit.name).add(*part++);
    split.is_timed = split.is_timed || load.time.has_value();
  }
  mark->split[""] = to_hex(digest.value());
  return split;
}

}  // namespace assay
