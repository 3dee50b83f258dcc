#include "engine/record/build_access.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

std::vector<Input> inputs_named(const std::set<std::string>& files) {
  std::vector<Input> inputs;
  std::ranges::transform(files, std::back_inserter(inputs),
                         [](const std::string& file) { return Input{file}; });
  return inputs;
}

class BuildAccessMaker {
 public:
  BuildAccessMaker(RunAccess& run, FileSurvey& survey, const SourceRules& rules,
                   const InputRecord& inputs, BuildAccess earlier)
      : m_run(run),
        m_survey(survey),
        m_root(survey.workspace().root()),
        m_rules(rules),
        m_inputs(inputs),
        m_cover(inputs),
        m_earlier(std::move(earlier)),
        m_hasher(m_root, survey.workspace().state_folder()) {}

  BuildAccess make(const RunAccess::Spans& spans) {
    const WallTime ended = WallClock::now();
    add_earlier();
    for (const auto& [path, access] : m_run.written_in(spans)) {
      add_written(path, access);
    }
    for (const auto& [path, access] : m_run.read_in(spans)) {
      // Projects are built together, and `other_files` has every listed source anyway.
      if (access.is_folder || !m_rules.is_source(path) || !m_survey.is_listed(path)) {
        (access.is_folder ? m_folders : m_read).insert(path);
      }
    }
    if (!m_run.is_complete()) {
      add_inputs_changed_unseen();
    }
    std::erase_if(m_read, [&](const std::string& file) {
      return m_written.contains(file) || is_needless(file);
    });
    m_read.insert(m_overtaken.begin(), m_overtaken.end());
    // An empty file is a mark, and holds nothing that could be old.
    std::erase_if(m_written, [&](const std::string& file) {
      return is_needless(file) ||
             status_of(join_path(m_root, file)).value_or(FileStatus()).size == 0;
    });
    BuildAccess access{m_survey.other_files(m_inputs, m_outputs),
                       m_hasher.fingerprint(inputs_named(m_read), ended, m_earlier.read),
                       m_hasher.fingerprint(inputs_named(m_written), ended, m_earlier.written)};
    for (HashedInput& each : access.read.inputs) {
      each.content = m_overtaken.contains(each.input.path) ? k_no_hash : each.content;
    }
    for (const std::string& folder : m_folders) {
      if (!m_survey.repository().shows(folder, true) && is_folder(join_path(m_root, folder)) &&
          !m_rules.is_built(m_root, folder)) {
        access.listings[folder] = m_survey.names_in(folder);
      }
    }
    return access;
  }

 private:
  void add_earlier() {
    for (const HashedInput& each : m_earlier.written.inputs) {
      if (m_hasher.is_current(each)) {
        m_written.insert(each.input.path);
      }
    }
    for (const HashedInput& each : m_earlier.read.inputs) {
      m_read.insert(each.input.path);
    }
    for (const auto& [folder, names] : m_earlier.listings) {
      m_folders.insert(folder);
    }
  }

  void add_written(const std::string& path, const AccessLog::Access& access) {
    if (access.is_folder) {
      m_folders.insert(path);
      return;
    }
    const bool is_built = m_rules.is_built(m_root, path);
    const bool is_source = m_rules.is_source(path) && !is_built && m_survey.is_listed(path);
    const bool was_written = !is_source && (m_survey.written().contains(path) ||
                                            m_earlier.written.find(path) != nullptr);
    // What a build has read, now or earlier, may have been edited by a person.
    const bool was_read = access.is_written_after_read || m_earlier.read.find(path) != nullptr;
    if (access.is_new || was_written || !was_read) {
      m_written.insert(path);
    } else if (access.is_written_after_read && (!is_built || m_survey.is_listed(path))) {
      m_overtaken.insert(path);
    }
    if (m_run.is_made_by_run(path, access, true, false)) {
      m_outputs.insert(path);
    }
  }

  void add_inputs_changed_unseen() {
    for (const HashedInput& each : m_inputs.inputs) {
      const std::string& path = each.input.path;
      if (m_rules.is_source(path) &&
          status_of(join_path(m_root, path)).value_or(FileStatus()).changed > m_survey.start() &&
          !m_rules.is_built(m_root, path)) {
        m_overtaken.insert(path);
      }
    }
  }

  bool is_needless(const std::string& file) {
    return m_cover.has(file) || m_survey.repository().leaves_out(file) ||
           !is_file(join_path(m_root, file)) || m_rules.is_built(m_root, file);
  }

  RunAccess& m_run;
  FileSurvey& m_survey;
  const std::string& m_root;
  const SourceRules& m_rules;
  const InputRecord& m_inputs;
  InputCover m_cover;
  BuildAccess m_earlier;
  InputHasher m_hasher;
  std::set<std::string> m_read;
  std::set<std::string> m_written;
  std::set<std::string> m_folders;
  /// They changed after the build had read them, so it is not known what it was made from.
  std::set<std::string> m_overtaken;
  std::set<std::string> m_outputs;
};

}  // namespace

BuildAccess access_of_build(RunAccess& run, FileSurvey& survey, const RunAccess::Spans& spans,
                            const SourceRules& rules, const InputRecord& inputs,
                            const std::optional<BuildAccess>& earlier) {
  run.note_open_build(spans);
  return BuildAccessMaker(run, survey, rules, inputs, earlier.value_or(BuildAccess())).make(spans);
}

}  // namespace assay
