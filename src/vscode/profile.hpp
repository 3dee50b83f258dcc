// A profile that the project has prepared, or the machine's own. A host only ever gets a copy.

#pragma once

#include "vscode/back_end.hpp"

namespace assay::vscode {

Task<Result<>> copy_profile(Session& session, const Stage& stage);

}  // namespace assay::vscode
