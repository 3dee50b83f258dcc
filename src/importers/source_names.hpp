#pragma once

#include <string>
#include <vector>

#include "importers/imported_run.hpp"

namespace assay {

struct LocalCoverage {
  /// Relative to the workspace. One file may come more than once.
  std::vector<FileCoverage> files;
  /// As the report names them.
  Strings absent;
};

/// Finds the files of a coverage report in a workspace, though it may come from a checkout in
/// another place. `folder` is where the report lies. Both are absolute.
LocalCoverage localise(ImportedRun report, const std::string& folder, const std::string& root);

}  // namespace assay
