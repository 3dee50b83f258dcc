#pragma once

#include "adapters/job.hpp"
#include "base/loop.hpp"

namespace assay {

/// For an adapter whose projects have nothing to build together.
inline Task<> run_side_by_side(Host& host, std::vector<Job*> jobs, Task<> (*run)(Host&, Job&)) {
  TaskGroup projects;
  for (Job* job : jobs) {
    projects.start(run(host, *job));
  }
  co_await projects.join();
}

}  // namespace assay
