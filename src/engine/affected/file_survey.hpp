// The repository and the environment as one run or one listing finds them. Each part is looked at
// when it is first asked for, and only once. Paths are named as inputs are.
#pragma once

#include <mutex>

#include "base/git/repository_files.hpp"
#include "engine/affected/input_hasher.hpp"
#include "engine/workspace/workspace.hpp"

namespace assay {

/// Thread-safe. It blocks.
class FileSurvey {
 public:
  /// A list that the store keeps for footprints.
  struct List {
    Strings items;
    Hash digest = k_no_hash;
  };

  explicit FileSurvey(Workspace& workspace);
  static RepositoryFiles::Options options_of(const Workspace& workspace);

  [[nodiscard]] Workspace& workspace() const { return m_workspace; }
  [[nodiscard]] WallTime start() const { return m_start; }
  InputHasher& hasher() { return m_hasher; }
  RepositoryFiles& repository() { return m_repository; }
  const RepositoryFiles::Listing& listing();
  bool is_listed(const std::string& file);

  /// Those that are still as their authors left them.
  const WrittenFiles& written();
  WrittenFile::Author author_of(const std::string& file);
  /// Whether it holds the output of this very process.
  bool is_own_output(const std::string& file);
  /// Whether assay, a build or a test has written it, so that it is nobody's edit.
  bool is_output(const std::string& file);

  /// The listed files that are no output. A link is named with its target.
  const List& names();
  /// Each with a hash of its value, since that may be a secret.
  const List& variables();
  /// The files that have come, gone or been linked elsewhere since such a list. Null if the store
  /// lacks it.
  const Strings* names_changed_since(Hash list);
  const Strings* variables_changed_since(Hash list);
  /// The listed files that are no output, and have been written after a moment.
  Strings changed_after(WallTime moment);
  /// Stands for the state of the listed files that are neither output nor among `inputs`, and for
  /// the names of the ignored ones beside them.
  Hash other_files(const InputRecord& inputs, const std::set<std::string>& new_outputs = {});
  /// Stands for the names in a folder.
  Hash names_in(const std::string& folder);
  const SourceHints& hints(const SourceRules& rules, const std::string& file);

 private:
  struct Stamped {
    std::string_view file;
    WallTime changed;
    Hash state = k_no_hash;
  };

  const std::vector<Stamped>& stamps();
  /// `is_news` says which of the names that differ are a change.
  const Strings* changes_since(Hash list, const Strings& now,
                               const std::function<bool(const std::string&)>& is_news);

  Workspace& m_workspace;
  WallTime m_start = WallClock::now();
  InputHasher m_hasher;
  RepositoryFiles m_repository;
  /// Later parts are made from earlier ones.
  std::recursive_mutex m_mutex;
  std::optional<RepositoryFiles::Listing> m_listing;
  std::optional<WrittenFiles> m_written;
  WrittenFiles m_own_outputs;
  std::optional<List> m_names;
  std::optional<List> m_variables;
  std::optional<std::vector<Stamped>> m_stamps;
  std::map<Hash, std::optional<Strings>> m_changes;
  std::map<std::pair<const SourceRules*, std::string>, SourceHints> m_hints;
};

/// Whether a build that can read anything has found the repository as it is now, apart from its
/// `inputs`.
bool is_current(const BuildAccess& access, const InputRecord& inputs, FileSurvey& survey);

/// Notes in the store which files hold this process's output. For the end of any command.
void remember_own_outputs(Workspace& workspace);

}  // namespace assay
