#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/environment.hpp"
#include "base/files.hpp"

namespace assay {

/// The folders that a run writes to. Its scratch folder goes with it, or with a later run if this
/// one is killed. When the state folder cannot be written, everything is scratch.
class RunFolders {
 public:
  static Result<std::unique_ptr<RunFolders>> make(const std::string& state_folder,
                                                  const Environment& environment);
  RunFolders(const RunFolders&) = delete;
  RunFolders& operator=(const RunFolders&) = delete;
  ~RunFolders();

  [[nodiscard]] const std::string& state() const { return m_state; }
  std::string scratch_path(std::string_view name);
  /// Where to keep the whole of a test's long output.
  [[nodiscard]] std::string output_path(std::string_view id) const;
  [[nodiscard]] std::string profile_path(std::string_view id, std::string_view kind) const;

 private:
  RunFolders(std::string state, std::string scratch);

  std::string m_state;
  std::string m_scratch;
  /// Shows other runs that the scratch folder is in use.
  Descriptor m_lock;
  int m_paths_given = 0;
};

}  // namespace assay
