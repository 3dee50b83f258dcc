#pragma once

#include <map>
#include <set>

#include "engine/workspace/workspace.hpp"

namespace assay {

/// Finds out what a project's tests could read in one run, and what they wrote. It blocks.
class DataFileTracker {
 public:
  /// Before the first test starts.
  DataFileTracker(Workspace& workspace, const LoadedProject& project);

  /// After the last. `reads` has, by the paths that tests opened, the ids of those tests.
  DataDependencies conclude(const InputRecord& inputs, const std::map<std::string, Strings>& reads,
                            bool was_stopped);

 private:
  [[nodiscard]] bool has_just_changed(const std::string& file) const;
  [[nodiscard]] bool could_be_output(const std::string& file, VisibleFiles& files) const;
  void sort_changes(DataDependencies& footprint, const DataDependencies& last, VisibleFiles& files,
                    bool was_stopped) const;

  Workspace& m_workspace;
  const LoadedProject& m_project;
  WallTime m_start = WallClock::now();
  std::set<std::string> m_before;
};

}  // namespace assay
