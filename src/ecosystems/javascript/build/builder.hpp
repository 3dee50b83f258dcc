#pragma once

#include <string>

#include "interfaces/build_system.hpp"

namespace assay::javascript {

/// It runs the package's compile steps, and evaluates its test configurations.
Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context);

/// The first error in a compiler's output that names a file, from `folder`.
Location first_error_in(std::string_view output, const std::string& folder);

}  // namespace assay::javascript
