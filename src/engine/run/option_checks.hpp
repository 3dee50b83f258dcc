// What a run's options and settings ask for that cannot be done, or that does nothing.
#pragma once

#include <set>

#include "engine/workspace/workspace.hpp"

namespace assay {

/// The arguments after `--` are for one ecosystem. `selected` are those that take part.
Result<> check_arguments(const RunOptions& options, const std::set<const Ecosystem*>& selected);

// Each of these gives warnings.
Strings idle_options(const RunOptions& options, const std::set<const Ecosystem*>& selected);
/// After a run: of the entries whose projects have run whole, those that match no node.
Strings idle_quarantine(const Quarantine& quarantine, const Selection& selection,
                        const std::vector<LoadedProject>& projects);

}  // namespace assay
