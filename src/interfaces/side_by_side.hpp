#pragma once

#include "base/async/loop.hpp"
#include "interfaces/job.hpp"

namespace assay {

/// For an adapter whose projects have nothing to build together.
inline Task<> run_side_by_side(RunServices& services, std::vector<ProjectContext*> jobs,
                               Task<> (*run)(RunServices&, ProjectContext&)) {
  TaskGroup projects;
  for (ProjectContext* job : jobs) {
    projects.start(run(services, *job));
  }
  co_await projects.join();
}

}  // namespace assay
