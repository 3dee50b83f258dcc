#pragma once

#include "smoke/runner/harness.hpp"

namespace assay::smoke {

/// For the kind of process that the subject's profile runs in. No session of it is used twice.
std::shared_ptr<const SessionRecipe> recipe_for(const Subject& subject);

}  // namespace assay::smoke
