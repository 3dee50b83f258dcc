#include "engine/record/footprint_maker.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

class FootprintMaker {
 public:
  FootprintMaker(const RunEvidence& evidence, const RunAccess& access, FileSurvey& survey)
      : m_evidence(evidence),
        m_access(access),
        m_survey(survey),
        m_root(survey.workspace().root()),
        m_cover(evidence.build.inputs) {}

  Footprint make(InputHasher& hasher) {
    add_opened();
    std::ranges::for_each(m_evidence.reported,
                          std::bind_front(&FootprintMaker::add_reported, this));
    for (const std::string& path : m_evidence.outputs) {
      m_files[shorten_path(path, m_root)] = true;
    }
    m_files[std::string(k_config_file)] = true;
    const InputRecord known = add_earlier();
    Surroundings surroundings{.files = m_survey.names().digest,
                              .variables = m_survey.variables().digest,
                              .settings = m_evidence.settings,
                              .variables_read = m_evidence.variables};
    std::vector<Input> inputs;
    for (const auto& [file, is_certain] : m_files) {
      inputs.push_back({file});
      if (!is_certain) {
        surroundings.uncertain_code.insert(file);
      }
    }
    Footprint footprint{.data = hasher.fingerprint(std::move(inputs), m_access.end(), known)};
    for (HashedInput& each : footprint.data.inputs) {
      each.content = is_unknown(each.input.path) ? k_no_hash : each.content;
    }
    for (const std::string& folder : m_folders) {
      footprint.listings[folder] = m_survey.names_in(folder);
    }
    if (const auto& build = m_evidence.build.access) {
      surroundings.other_files = build->other_files;
      add_read_by_build(build->read, footprint.data);
    }
    if (!m_access.is_complete()) {
      surroundings.unseen_since = m_survey.start();
    }
    footprint.surroundings = std::move(surroundings);
    return footprint;
  }

 private:
  void add_opened() {
    const bool is_alone = !m_evidence.records_coverage && m_access.were_alone(m_evidence.spans);
    for (const auto& [file, access] : m_access.read_in(m_evidence.spans)) {
      m_reads_own_output =
          m_reads_own_output || m_access.author_of(file) == WrittenFile::Author::tests;
      if (access.is_folder) {
        if (!access.is_new && !holds_code(file) && (is_alone || !may_be_of_others(file + "/"))) {
          m_folders.insert(file);
        }
      } else if (!m_cover.has(file) && (!access.is_new || is_file(join_path(m_root, file)))) {
        m_files[file] = is_alone || !may_be_of_others(file);
      }
    }
  }

  /// Frameworks and assay list such folders in search of tests, and pay no heed to what else is
  /// there.
  bool holds_code(const std::string& folder) {
    const Strings& files = m_survey.listing().files;
    const std::string prefix = folder == "." ? "" : folder + "/";
    for (auto at = std::ranges::lower_bound(files, prefix);
         at != files.end() && at->starts_with(prefix); ++at) {
      if (m_evidence.rules->is_source(*at)) {
        return true;
      }
    }
    return is_within(m_root, folder);
  }

  /// Builds and other projects' tests open much code. Counting all that would spare no project.
  bool may_be_of_others(const std::string& file) {
    const SourceRules& rules = *m_evidence.rules;
    const auto is_beside = [&](const std::string& output) {
      return is_within(join_path(m_root, file), parent_of(output));
    };
    return (rules.is_source(file) && m_survey.is_listed(file)) ||
           (std::ranges::none_of(m_evidence.outputs, is_beside) && rules.is_built(m_root, file));
  }

  void add_reported(const std::string& path) {
    const std::string file = shorten_path(path, m_root);
    if (m_survey.repository().leaves_out(file) || m_survey.is_own_output(file)) {
      return;
    }
    const auto status = status_of(path);
    if (!m_survey.repository().holds(file)) {
      // What is gone, new or empty is a temporary file, or one of the kernel's.
      if (status && status->type == FileType::file && status->size > 0 &&
          status->changed < m_survey.start() && !is_within(path, "/sys") && !m_cover.has(file)) {
        m_files[file] = true;
      }
    } else if (status && status->type == FileType::folder) {
      m_folders.insert(file);
    } else {
      m_files[file] = true;
    }
  }

  /// What was loaded before, or was made into a file that is used again as `make` does, need not be
  /// opened again. Gives the hashes that the last run took.
  InputRecord add_earlier() {
    const bool builds_on_them = m_evidence.keeps_processes || m_reads_own_output;
    InputRecord known;
    for (const Hash key : m_evidence.earlier) {
      std::optional<Footprint> footprint = m_survey.workspace().store().footprint(key);
      if (!footprint || !footprint->surroundings) {
        continue;
      }
      known = std::move(footprint->data);
      if (!builds_on_them) {
        break;
      }
      for (const HashedInput& each : known.inputs) {
        const std::string& file = each.input.path;
        if (!m_cover.has(file) && is_file(join_path(m_root, file))) {
          m_files.try_emplace(file, !footprint->surroundings->uncertain_code.contains(file));
        }
      }
    }
    return known;
  }

  [[nodiscard]] bool is_unknown(const std::string& file) const {
    // It is read before the run begins.
    const bool is_unseen = file == k_config_file || !m_access.is_complete();
    return m_access.is_in_doubt(file) ||
           (is_unseen &&
            status_of(join_path(m_root, file)).value_or(FileStatus()).changed > m_survey.start());
  }

  /// As the build saw them, which may be earlier than the tests did.
  static void add_read_by_build(const InputRecord& read, InputRecord& data) {
    std::vector<HashedInput> all;
    std::ranges::set_union(read.inputs, data.inputs, std::back_inserter(all), {},
                           &HashedInput::input, &HashedInput::input);
    data.inputs = std::move(all);
  }

  const RunEvidence& m_evidence;
  const RunAccess& m_access;
  FileSurvey& m_survey;
  const std::string& m_root;
  InputCover m_cover;
  /// Each with whether it is certain that these tests opened it.
  std::map<std::string, bool> m_files;
  std::set<std::string> m_folders;
  bool m_reads_own_output = false;
};

}  // namespace

Footprint make_footprint(const RunEvidence& evidence, const RunAccess& access, FileSurvey& survey,
                         InputHasher& hasher) {
  return FootprintMaker(evidence, access, survey).make(hasher);
}

}  // namespace assay
