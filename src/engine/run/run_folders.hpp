#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/fs/files.hpp"
#include "base/process/environment.hpp"
#include "engine/workspace/state_folder.hpp"

namespace assay {

/// The folders that a run writes to. Its scratch folder goes with it, or with a later run if this
/// one is killed. When the state folder cannot be used, everything is scratch, and so is whatever
/// has a link in its place.
class RunFolders {
 public:
  static Result<std::unique_ptr<RunFolders>> make(const StateFolder& state,
                                                  const Environment& environment);
  RunFolders(const RunFolders&) = delete;
  RunFolders& operator=(const RunFolders&) = delete;
  ~RunFolders();

  [[nodiscard]] const std::string& state() const { return m_state; }
  std::string scratch_path(std::string_view name);
  /// A project's folders in the state folder and in the cache folder. They may not exist yet.
  std::string project_state(std::string_view project);
  std::string project_cache(std::string_view project);
  /// For the checkout of another revision.
  std::string revision_cache();
  /// Where to keep the whole of a test's long output. Each of its attempts gets another.
  std::string output_path(std::string_view id);
  [[nodiscard]] std::string profile_path(std::string_view id, std::string_view kind) const;

 private:
  RunFolders(const StateFolder& lasting, const Environment& environment, std::string state,
             std::string scratch);

  const std::string& cache();
  /// `path`, unless there is a link there, above it in `top`, or up to `depth` levels below it.
  [[nodiscard]] std::string without_links(const std::string& top, std::string path,
                                          int depth = 0) const;

  const StateFolder& m_lasting;
  const Environment& m_environment;
  std::string m_state;
  std::string m_scratch;
  std::string m_cache;
  /// They show other runs that the scratch folder and the cache folder are in use.
  Descriptor m_lock;
  Descriptor m_cache_lock;
  int m_paths_given = 0;
  std::map<std::string, int> m_outputs_given;
};

}  // namespace assay
