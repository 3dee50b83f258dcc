#include "engine/watch/snapshot.hpp"

#include "base/async/parallel.hpp"
#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "engine/affected/staleness.hpp"
#include "engine/workspace/failure_places.hpp"
#include "engine/workspace/scanning.hpp"

namespace assay {
namespace {

Hash signature_of(const Project& project, std::int64_t revision, const std::string& root) {
  Hasher signature;
  signature.add(project.label).add(revision);
  for (const std::string& source : project.sources) {
    const Hash stamp = settled_stamp(join_path(root, source));
    if (stamp == k_no_hash) {
      return k_no_hash;
    }
    signature.add(source).add(stamp);
  }
  return signature.value();
}

/// A file that is gone has one too, or its project would be read again with each snapshot.
Hash stamp_of_failure_file(const std::string& root, const std::string& file) {
  const std::string path = join_path(root, file);
  return is_file(path) ? settled_stamp(path) : Hasher().value();
}

void read_verdicts(ProjectSnapshot& project, Workspace& workspace) {
  Store& store = workspace.store();
  const Node& root = project.tree->root();
  bool has_failures = false;
  for_each_node(root, [&](const Node& node) {
    if (node.last) {
      has_failures = has_failures || is_bad(node.last->verdict);
    }
  });
  FailurePlaces places(workspace.root());
  project.failures = std::make_shared<const Failures>(
      has_failures ? places.read(store, *project.tree) : Failures());
  for (const std::string& file : places.files_read()) {
    project.failure_files[file] = stamp_of_failure_file(workspace.root(), file);
  }
  project.trends = std::make_shared<const Trends>(
      store.trends(root.id, project.ecosystem->platform(workspace.environment())));
  for (const auto& [id, trend] : *project.trends) {
    project.stale_inputs.try_emplace(trend.back().inputs);
  }
}

/// A failure can lie in code that is not among its project's test sources.
bool have_failures_stayed(const ProjectSnapshot& project, const std::string& root) {
  return std::ranges::all_of(project.failure_files, [&](const auto& each) {
    return each.second != k_no_hash && stamp_of_failure_file(root, each.first) == each.second;
  });
}

void check_staleness(Snapshot& snapshot, Workspace& workspace,
                     const std::vector<LoadedProject>& found) {
  FileSurvey survey(workspace);
  parallel_for(found.size(), [&](std::size_t index) {
    const std::string id = project_id(found[index].project.name);
    if (!snapshot.projects.contains(id)) {
      return;
    }
    ProjectSnapshot& project = snapshot.projects.at(id);
    project.stale =
        stale_nodes(survey, *project.ecosystem, found[index].project, project.tree->root());
    for (auto& [digest, is_stale] : project.stale_inputs) {
      const auto record = workspace.store().inputs(id, digest);
      is_stale = !record || !survey.hasher().is_current(*record);
    }
  });
  // A change to any file of the repository can make a verdict stale.
  append(snapshot.folders, survey.listing().folders);
}

}  // namespace

Snapshot sketch_of(Workspace& workspace) {
  Snapshot snapshot;
  for (const LoadedProject& found : workspace.detect({})) {
    if (found.project.only_builds) {
      continue;
    }
    const std::string id = project_id(found.project.name);
    snapshot.projects[id] = {
        .ecosystem = found.ecosystem,
        .tree = std::make_shared<const Tree>(id, found.project.label, std::vector<FileScan>(),
                                             std::vector<NodeRecord>()),
        .failures = std::make_shared<const Failures>()};
  }
  snapshot.folders = workspace.files().folders_read();
  return snapshot;
}

Snapshot snapshot_of(Workspace& workspace, const Snapshot& earlier) {
  const std::vector<LoadedProject> found = workspace.detect({});
  Snapshot snapshot{.folders = workspace.files().folders_read()};
  if (found.empty()) {
    return snapshot;
  }
  Store& store = workspace.store();
  snapshot.store_signal = store.signal_path();
  auto revisions = store.revisions();
  snapshot.import_revision = revisions[std::string(Store::k_imported)];
  std::vector<LoadedProject> changed;
  for (const LoadedProject& each : found) {
    const std::string id = project_id(each.project.name);
    const Hash signature = signature_of(each.project, revisions[id], workspace.root());
    const auto known = earlier.projects.find(id);
    if (signature != k_no_hash && known != earlier.projects.end() &&
        known->second.signature == signature &&
        have_failures_stayed(known->second, workspace.root())) {
      snapshot.projects.insert(*known);
    } else {
      snapshot.projects[id] = {.ecosystem = each.ecosystem, .signature = signature};
      changed.push_back(each);
    }
  }
  workspace.build_trees(changed);
  for (LoadedProject& each : changed) {
    if (!each.is_shown()) {
      snapshot.projects.erase(each.id());
      continue;
    }
    ProjectSnapshot& project = snapshot.projects[each.id()];
    project.tree = std::move(each.tree);
    read_verdicts(project, workspace);
  }
  check_staleness(snapshot, workspace, found);
  snapshot.warnings = workspace.flush();
  return snapshot;
}

}  // namespace assay
