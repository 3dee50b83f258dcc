// What assay takes from gotest's `.gotest.yml`.
#pragma once

#include <string>

#include "interfaces/ecosystem.hpp"

namespace assay::go {

struct GotestSettings {
  /// Separated by commas.
  std::string tags;
  BenchDefaults bench;
};

/// From the nearest file in a folder or above it, up to its module's. Both are absolute.
Result<GotestSettings> read_gotest_settings(std::string folder, const std::string& module_folder);

}  // namespace assay::go
