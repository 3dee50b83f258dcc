#include "model/run/run_options.hpp"

namespace assay {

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
