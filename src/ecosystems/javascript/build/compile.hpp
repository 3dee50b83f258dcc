#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interfaces/job.hpp"

namespace assay::javascript {

/// Runs the steps unless the package is as their last run left it, and gives the state of its
/// files after them. Nothing if they failed, in which case the job has been told, or if the job is
/// not needed.
Task<std::optional<InputRecord>> compile(RunServices& services, ProjectContext& context,
                                         const std::vector<Strings>& steps);

/// The first error in a compiler's output that names a file, from `folder`.
Location first_error_in(std::string_view output, const std::string& folder);

}  // namespace assay::javascript
