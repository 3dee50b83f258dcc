#include "engine/affected/data_file_tracker.hpp"

#include "engine/affected/input_hasher.hpp"

namespace assay {
namespace {

std::set<std::string> listed_files(const LoadedProject& project, VisibleFiles& files) {
  const Strings found = project.ecosystem->source_rules->files_of(project.project, files);
  std::set<std::string> listed(found.begin(), found.end());
  listed.emplace(k_config_file);
  return listed;
}

/// A folder that was opened stands for its files too.
DataDependencies footprint_of(const std::map<std::string, Strings>& reads, VisibleFiles& files) {
  DataDependencies footprint{.readers = reads};
  for (const auto& [path, tests] : reads) {
    if (is_folder(join_path(files.root(), path))) {
      footprint.listings[path] = files.listing_of(path);
      for (const std::string& file : files.files_in(path)) {
        append(footprint.readers[file], tests);
      }
    }
  }
  return footprint;
}

/// Files that lie side by side and end alike.
std::string family_of(std::string_view file) {
  return join_path(parent_of(file), ending_of(file));
}

}  // namespace

DataFileTracker::DataFileTracker(Workspace& workspace, const LoadedProject& project)
    : m_workspace(workspace), m_project(project) {
  VisibleFiles files(workspace.fresh_files());
  m_before = listed_files(project, files);
}

bool DataFileTracker::has_just_changed(const std::string& file) const {
  const auto status = status_of(join_path(m_workspace.root(), file));
  return status ? status->changed > m_start : m_before.contains(file) && file != k_config_file;
}

/// A source is only if git ignores it, and no build makes it.
bool DataFileTracker::could_be_output(const std::string& file, VisibleFiles& files) const {
  const SourceRules& source_rules = *m_project.ecosystem->source_rules;
  return !source_rules.is_source(file) ||
         (files.ignores(file) && !source_rules.is_built(m_workspace.root(), file));
}

// Nothing tells who wrote a file. A person rarely saves one in two runs that both reach their ends,
// or makes one in a run unless it joins others of its kind.
void DataFileTracker::sort_changes(DataDependencies& footprint, const DataDependencies& last,
                                   VisibleFiles& files, bool was_stopped) const {
  std::set<std::string> families;
  for (const std::string& file : m_before) {
    if (!last.outputs.contains(file)) {
      families.insert(family_of(file));
    }
  }
  for (HashedInput& now : footprint.data.inputs) {
    const std::string& file = now.input.path;
    const HashedInput* before = last.data.find(file);
    const bool is_same = before != nullptr && before->content == now.content;
    const bool was_written = last.outputs.contains(file);
    if (is_same || !has_just_changed(file)) {
      if (is_same && was_written) {
        footprint.outputs.insert(file);
      }
      continue;
    }
    const bool is_new = !m_before.contains(file) && !footprint.readers.contains(file) &&
                        !families.contains(family_of(file));
    const bool is_again =
        was_written || (!was_stopped && before != nullptr && before->content == k_no_hash);
    if (could_be_output(file, files) && (is_new || is_again || files.ignores(file))) {
      footprint.outputs.insert(file);
    } else {
      now.content = k_no_hash;
    }
  }
}

DataDependencies DataFileTracker::conclude(const InputRecord& inputs,
                                           const std::map<std::string, Strings>& reads,
                                           bool was_stopped) {
  Store& store = m_workspace.store();
  const DataDependencies last =
      store.footprint(store.latest_footprint(m_project.id())).value_or(DataDependencies());
  VisibleFiles files(m_workspace.fresh_files());
  const InputCover built(inputs);
  std::set<std::string> paths = listed_files(m_project, files);
  paths.insert(m_before.begin(), m_before.end());
  for (const HashedInput& each : inputs.inputs) {
    if (each.input.shape == Input::Shape::path && !is_absolute(each.input.path)) {
      paths.insert(each.input.path);
    }
  }
  std::erase_if(paths, [&](const std::string& file) {
    return file != k_config_file && built.has(file) &&
           ((!last.outputs.contains(file) && !has_just_changed(file)) ||
            !could_be_output(file, files));
  });
  DataDependencies footprint = footprint_of(reads, files);
  std::erase_if(footprint.readers, [&](const auto& read) { return paths.contains(read.first); });
  for (const auto& [path, tests] : footprint.readers) {
    if (!footprint.listings.contains(path)) {
      paths.insert(path);
    }
  }
  std::vector<Input> data;
  std::ranges::transform(paths, std::back_inserter(data),
                         [](const std::string& file) { return Input{file}; });
  footprint.data = InputHasher(m_workspace.root(), m_workspace.state_folder())
                       .fingerprint(std::move(data), WallTime::max(), last.data);
  sort_changes(footprint, last, files, was_stopped);
  return footprint;
}

}  // namespace assay
