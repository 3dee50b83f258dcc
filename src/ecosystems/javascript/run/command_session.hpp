// A session in which a project's own commands run with runtime/javascript/listen/hook.cjs
// preloaded.
#pragma once

#include <memory>

#include "sessions/session.hpp"

namespace assay::javascript {

std::shared_ptr<const SessionRecipe> command_session(const Environment& environment);

/// `step` is what the command's processes are to call the step that they belong to.
Command with_hook(Command command, const Session& session, std::string_view step);

}  // namespace assay::javascript
