#include "engine/run/participation.hpp"

#include <algorithm>

#include "engine/ci/shard_assignment.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

/// Such a group's tests are declared outside the project's sources.
bool is_open_group(const Node* node) {
  return node->kind == Kind::group && node->declaration != nullptr &&
         node->declaration->subtests == Children::computed;
}

/// One that build constraints may leave out counts only once a build has had it.
bool is_focused(const Node& node) {
  return node.parent != nullptr &&
         ((node.declaration != nullptr && node.declaration->marker == Marker::focus &&
           (node.confirmed || node.description.empty())) ||
          is_focused(*node.parent));
}

}  // namespace

bool selects_focus(const Picks& picks, Purpose purpose) {
  return std::ranges::any_of(runnable(picks.nodes, purpose),
                             [](const Pick& pick) { return is_focused(*pick.node); });
}

bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks) {
  const bool scan_is_complete = loaded.ecosystem->scan_is_complete &&
                                std::ranges::none_of(loaded.tree->root().children, is_open_group);
  // Only where the sources show every test can a shard know that it has none.
  const auto is_own = [&](const Node* node) {
    return !loaded.shard_assignment || !scan_is_complete || loaded.shard_assignment->has(*node);
  };
  if (const auto tests = runnable(picks.nodes, selection.purpose); !tests.empty()) {
    return std::ranges::any_of(tests, is_own, &Pick::node);
  }
  if (is_staged(selection.purpose)) {
    return selection.purpose == Purpose::bench && loaded.project.hides_benchmarks &&
           !selection.failed;
  }
  const bool is_selected_whole =
      !picks.nodes.empty() && picks.nodes.front().node == &loaded.tree->root();
  if (loaded.project.only_builds) {
    return is_selected_whole && !selection.grep && is_own(&loaded.tree->root());
  }
  return loaded.project.has_tests &&
         (is_selected_whole || (!scan_is_complete && !selection.failed)) &&
         is_own(&loaded.tree->root());
}

}  // namespace assay
