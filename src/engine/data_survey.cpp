#include "engine/data_survey.hpp"

#include "engine/input_probe.hpp"

namespace assay {
namespace {

std::set<std::string> listed_files(const LoadedProject& project, VisibleFiles& files) {
  const Strings found = project.adapter->analyst().files_of(project.project, files);
  std::set<std::string> listed(found.begin(), found.end());
  listed.emplace(k_config_file);
  return listed;
}

/// A folder that was opened stands for its files.
std::map<std::string, Strings> readers_of(const std::map<std::string, Strings>& reads,
                                          VisibleFiles& files) {
  std::map<std::string, Strings> readers;
  for (const auto& [path, tests] : reads) {
    for (const std::string& file :
         is_folder(join_path(files.root(), path)) ? files.files_in(path) : Strings{path}) {
      append(readers[file], tests);
    }
  }
  return readers;
}

}  // namespace

DataSurvey::DataSurvey(Workspace& workspace, const LoadedProject& project)
    : m_workspace(workspace), m_project(project) {
  VisibleFiles files(workspace.fresh_files());
  m_before = listed_files(project, files);
}

bool DataSurvey::has_just_changed(const std::string& file) const {
  const auto status = status_of(join_path(m_workspace.root(), file));
  return status ? status->changed > m_start : m_before.contains(file) && file != k_config_file;
}

Footprint DataSurvey::conclude(const InputRecord& inputs,
                               const std::map<std::string, Strings>& reads) {
  const Analyst& analyst = m_project.adapter->analyst();
  Store& store = m_workspace.store();
  const Footprint last =
      store.footprint(store.latest_footprint(m_project.id())).value_or(Footprint());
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
           (analyst.is_source(file) || (!last.outputs.contains(file) && !has_just_changed(file)));
  });
  Footprint footprint{.readers = readers_of(reads, files)};
  std::erase_if(footprint.readers, [&](const auto& read) { return paths.contains(read.first); });
  std::vector<Input> data;
  for (const auto& [file, tests] : footprint.readers) {
    paths.insert(file);
  }
  std::ranges::transform(paths, std::back_inserter(data),
                         [](const std::string& file) { return Input{file}; });
  footprint.data = InputProbe(m_workspace.root(), m_workspace.state_folder())
                       .fingerprint(std::move(data), WallTime::max(), last.data);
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
    // Nothing tells who wrote a file. A person rarely makes one in a run, or saves it in two.
    const bool is_new = !m_before.contains(file) && !footprint.readers.contains(file);
    const bool is_again = was_written || (before != nullptr && before->content == k_no_hash);
    if (!analyst.is_source(file) && (is_new || is_again || files.ignores(file))) {
      footprint.outputs.insert(file);
    } else {
      now.content = k_no_hash;
    }
  }
  return footprint;
}

}  // namespace assay
