// What an editor shows of a benchmark's measurements.
#pragma once

#include <string>

#include "engine/watch/live_tree.hpp"

namespace assay::server {

/// The last results of these benchmarks and of those within them, a lens for each.
Strings annotations_of(const Nodes& benchmarks, const LiveProject& project);
/// Their trends, for a hover. Empty if none was measured.
std::string trends_of(const Node& benchmark, const LiveProject& project);
/// Empty unless its last measurement, of the code as it is, has breached its gate.
std::string breach_of(const Node& benchmark, const LiveProject& project);

}  // namespace assay::server
