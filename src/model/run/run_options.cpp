#include "model/run/run_options.hpp"

#include <random>

namespace assay {

Shuffle Shuffle::of(std::optional<int> seed, bool varies) {
  std::random_device source;
  return {seed ? *seed : std::uniform_int_distribution(1, k_max_seed)(source), varies};
}

int Shuffle::seed_of_round(std::size_t round) const {
  const auto step = static_cast<int>(varies ? round % k_max_seed : 0);
  return (seed - 1 + step) % k_max_seed + 1;
}

Result<> Benchmarking::check() const {
  if (against && !against_revision.empty()) {
    return fail("--against and --against-ref exclude each other: give one of them");
  }
  if (!profile.empty() && !is_one_of(profile, {"cpu", "mem"})) {
    return fail("--profile must be cpu or mem, not '{}'", profile);
  }
  if (!profile.empty() && (save || against || gate || !against_revision.empty())) {
    return fail(
        "profiling slows a benchmark down, so its numbers cannot be saved or compared: leave out "
        "--profile");
  }
  if (count && (*count < 1 || *count > k_max_count)) {
    return fail("--count must be a whole number from 1 to {}", k_max_count);
  }
  if (gate && *gate < 0) {
    return fail("--gate must be a percentage of 0 or more");
  }
  return {};
}

}  // namespace assay
