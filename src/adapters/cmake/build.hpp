#pragma once

#include <optional>
#include <string>

#include "adapters/job.hpp"

namespace assay::cmake {

/// The build folder that the settings name, else the most recently configured one at or just
/// below the project's folder.
std::optional<std::string> users_build_folder(const std::string& source_folder,
                                              const Settings& settings);

struct Build {
  std::string folder;
  /// For generators that hold several configurations; else empty.
  std::string configuration;
  /// Keeps other assay processes from building there.
  Lease lock;
};

/// Configures if need be, and builds. After a failure it errs the job's tests and gives nothing.
Task<std::optional<Build>> build_project(Host& host, Job& job);

}  // namespace assay::cmake
