// What a selection shows of a project before anything is built.
#pragma once

#include "engine/workspace/workspace.hpp"
#include "model/run/picking.hpp"
#include "model/run/selection.hpp"

namespace assay {

/// Whether a project must be built, given what the selection matches before discovery.
bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks);

bool selects_focus(const Picks& picks, Purpose purpose);

}  // namespace assay
