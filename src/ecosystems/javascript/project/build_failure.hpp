#pragma once

#include <string>
#include <string_view>

#include "model/run/verdict.hpp"

namespace assay::javascript {

/// The first error in a compiler's output that names a file, from `folder`.
Location first_error_in(std::string_view output, const std::string& folder);

/// For the tests that a step was to build for. `how` says how it ended, and `root` is the
/// workspace.
TestResult build_failure(std::string_view how, std::string_view output, const std::string& folder,
                         const std::string& root);

}  // namespace assay::javascript
