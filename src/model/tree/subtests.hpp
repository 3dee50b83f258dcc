// Subtests that only exist while their parent runs, and how far their names can be trusted.
#pragma once

#include "model/tree/node.hpp"

namespace assay {

/// Whether running a test is what starts its children.
bool starts_children(const Node& test);
/// Whether a test is known to have children that its source does not name.
bool has_computed_children(const Node& test);

/// The test, or else the nearest above it whose name is sure to mean the same thing in the next
/// run. A numbered name goes by the order of its namesakes, which can change.
const Node& stable_test(const Node& test);
/// The same for a command that is printed, and so cannot fall back to a parent later. Computed
/// names with digits, such as times and ports, are not trusted to come again.
const Node& test_to_name(const Node& test);

}  // namespace assay
