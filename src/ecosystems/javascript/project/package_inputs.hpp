#pragma once

#include <string>
#include <vector>

#include "model/changes/inputs.hpp"

namespace assay::javascript {

struct PackageInputs {
  /// Its code and its manifests. The engine learns what else its steps and its tests open.
  std::vector<Input> inputs;
  /// Changes with any file that its configuration could read.
  Hash state = k_no_hash;
};

/// For one that `is_compiled`, the output counts too, so that it is made again if it goes.
PackageInputs inputs_of_package(const std::string& folder, bool is_compiled);

/// Stands for what scripts often build in and no record covers: the commit, the tags, and the files
/// of the package's installed dependencies.
Hash state_beyond_the_record(const std::string& folder);

}  // namespace assay::javascript
