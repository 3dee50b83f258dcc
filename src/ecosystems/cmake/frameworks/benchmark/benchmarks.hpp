#pragma once

#include <vector>

#include "ecosystems/cmake/build/build.hpp"

namespace assay::cmake {

/// Asks the build's Google Benchmark programs what they have, and enlists what is selected.
Task<> enlist_benchmarks(RunServices& services, ProjectContext& context, const Build& build);

/// Tests and benchmarks come from different builds, so each listing keeps the other's programs.
std::vector<ListedNode> known_benchmark_programs(const Node& project);

}  // namespace assay::cmake
