// Compares inputs with the disk.
//
// An input is its content, so a `touch`, a round trip between branches or a toolchain that is
// unpacked again changes nothing. A file is read only when its stamp has moved.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "base/time.hpp"
#include "model/changes/inputs.hpp"

namespace assay {

/// Thread-safe. It remembers what it has seen, so it serves one run or one listing.
class InputHasher {
 public:
  InputHasher(std::string root, std::string state_folder)
      : m_root(std::move(root)), m_state_folder(std::move(state_folder)) {}

  /// Looks at all of them side by side, so that later questions are quick.
  void survey_ahead(const InputRecord& record);
  /// If it is, it gets today's stamps, which spare the next check from reading the files.
  bool confirm(InputRecord& record);
  bool is_current(const InputRecord& record);
  bool is_current(const HashedInput& recorded);
  /// The files that an input takes in now, named as inputs are.
  [[nodiscard]] Strings files_of(const Input& input) const;
  /// The folders in which a change to it would show, other than its parent. They are absolute.
  [[nodiscard]] std::set<std::string> folders_of(const Input& input) const;
  /// See their namesakes in RunServices.
  InputRecord fingerprint(std::vector<Input> inputs, WallTime since, const InputRecord& earlier);
  void recheck(InputRecord& record) const;

 private:
  struct Survey {
    Hash stamp = k_no_hash;
    /// The last change to the files, or to the folders that hold them.
    WallTime changed;
    WallTime taken;
  };

  /// Also gives the files' paths, if `files` is not null.
  Survey survey(const Input& input, Strings* files = nullptr) const;
  Survey remembered_survey(const Input& input, WallTime not_before);
  Hash content_of(const Input& input, const Survey& surveyed);

  std::string m_root;
  std::string m_state_folder;
  std::mutex m_mutex;
  std::map<Input, Survey> m_surveys;
  /// By the stamp of what was read.
  std::map<Hash, Hash> m_contents;
};

}  // namespace assay
