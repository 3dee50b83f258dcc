#include "engine/watch/followed_inputs.hpp"

#include "base/fs/paths.hpp"

namespace assay {
namespace {

std::set<Input> recorded_inputs(Store& store) {
  std::set<Input> inputs;
  const auto add = [&](const InputRecord& record) {
    for (const HashedInput& each : record.inputs) {
      inputs.insert(each.input);
    }
  };
  const auto add_folders = [&](const std::map<std::string, Hash>& listings) {
    for (const auto& [folder, names] : listings) {
      inputs.insert({folder, Input::Shape::files_in, ""});
    }
  };
  for (const std::string& id : store.projects()) {
    const BuildRecord build = store.build(id).value_or(BuildRecord());
    add(build.inputs);
    if (build.access) {
      add(build.access->read);
      add_folders(build.access->listings);
    }
    for (const Hash key : store.footprint_keys(id)) {
      const Footprint footprint = store.footprint(key).value_or(Footprint());
      add(footprint.data);
      add_folders(footprint.listings);
    }
  }
  return inputs;
}

}  // namespace

FollowedInputs::FollowedInputs(Workspace& workspace)
    : m_root(workspace.root()),
      m_repository(m_root, workspace.environment(), FileSurvey::options_of(workspace)) {
  const Strings listed = m_repository.list().folders;
  std::set<std::string> folders(listed.begin(), listed.end());
  // Looking must not leave a store behind.
  if (is_file(join_path(workspace.state_folder(), Store::k_file_name))) {
    const InputHasher hasher(m_root, workspace.state_folder());
    for (const Input& input : recorded_inputs(workspace.store())) {
      m_recorded.inputs.push_back({input});
      folders.merge(hasher.folders_of(input));
      add_way_to(join_path(m_root, input.path), folders);
    }
  }
  m_cover.emplace(m_recorded);
  m_folders.assign(folders.begin(), folders.end());
}

/// A folder above an input can be replaced, or be missing.
void FollowedInputs::add_way_to(const std::string& input, std::set<std::string>& folders) {
  bool is_watched = false;
  for (std::string path = input; path != "/" && m_ways.insert(path).second;) {
    path = std::string(parent_of(path));
    if (folders.contains(path)) {
      return;
    }
    if ((!is_watched || m_repository.holds(path)) && is_folder(path)) {
      folders.insert(path);
      is_watched = true;
    }
  }
}

bool FollowedInputs::is_listed(const std::string& path, bool is_folder) {
  return m_repository.shows(path, is_folder);
}

bool FollowedInputs::is_recorded(const std::string& path) const {
  return m_ways.contains(join_path(m_root, path)) || (m_cover && m_cover->has(path));
}

}  // namespace assay
