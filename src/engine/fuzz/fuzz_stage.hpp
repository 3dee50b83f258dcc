#pragma once

#include <cstddef>
#include <vector>

#include "engine/run/pipeline.hpp"

namespace assay {

/// The next targets to be searched side by side.
struct Wave {
  Duration time{};
  /// For each of them.
  std::vector<int> workers;
};

/// Shares out what is left of the budget, and the cores, so that every target gets a turn.
Wave next_wave(std::size_t targets_left, int cores, Duration time_left);

/// Searches the deferred targets, once every build has ended.
Task<> run_fuzz_stage(RunContext& context, Jobs& jobs);

}  // namespace assay
