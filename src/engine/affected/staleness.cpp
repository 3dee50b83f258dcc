#include "engine/affected/staleness.hpp"

#include "base/async/parallel.hpp"
#include "engine/affected/change_detector.hpp"

namespace assay {

std::unordered_set<std::string> stale_nodes(FileSurvey& survey, const Ecosystem& ecosystem,
                                            const Project& project, const Node& root) {
  ChangeDetector detector(survey, ecosystem, project, root);
  std::unordered_set<std::string> ids;
  for_each_node(root, [&](const Node& node) {
    if (!node.last) {
      return;
    }
    const Changes& changes = detector.since(node.last->inputs, node.last->footprint);
    const bool is_of_whole = node.kind == Kind::group || node.last->footprint == k_no_hash;
    if (!changes.empty() &&
        (is_of_whole || detector.cause_among(changes, node, node.last->footprint))) {
      ids.insert(node.id);
    }
  });
  return ids;
}

Statuses statuses_of(Workspace& workspace, const std::vector<LoadedProject>& projects) {
  FileSurvey survey(workspace);
  std::vector<Statuses> each(projects.size());
  parallel_for(projects.size(), [&](std::size_t index) {
    const LoadedProject& loaded = projects[index];
    const Node& root = loaded.tree->root();
    const auto stale = stale_nodes(survey, *loaded.ecosystem, loaded.project, root);
    each[index] = statuses_of(root, [&](const Node& node) { return stale.contains(node.id); });
  });
  Statuses statuses;
  for (Statuses& own : each) {
    statuses.merge(own);
  }
  return statuses;
}

}  // namespace assay
