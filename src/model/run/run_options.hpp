#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "model/run/debugging.hpp"
#include "model/settings.hpp"

namespace assay {

struct Affected {
  /// A git revision to take the changes from. Without one, they are those since each test ran.
  std::string since;
  bool runs_failures_first = false;
  /// Unless something has changed, there is no run, not even of what failed.
  bool needs_change = false;
};

struct Benchmarking {
  static constexpr int k_max_count = 1000;

  std::optional<int> count;
  /// Files. An empty one stands for the project's own baseline.
  std::optional<std::string> save;
  std::optional<std::string> against;
  std::string against_revision;
  /// The largest slowdown that is allowed, in percent.
  std::optional<double> gate;
  /// "cpu", "mem" or empty.
  std::string profile;

  /// Errors name the flags of `assay bench`.
  [[nodiscard]] Result<> check() const;
};

struct Shuffle {
  /// Every framework takes a seed from 1 to this.
  static constexpr int k_max_seed = 99999;

  int seed = 1;
  /// Each round of a repeated run takes the next seed.
  bool varies = false;

  /// Without a seed, it chooses one.
  static Shuffle of(std::optional<int> seed, bool varies);
  [[nodiscard]] int seed_of_round(std::size_t round) const;
};

/// It ends at the first of the limits that it has.
struct Repetition {
  static constexpr int k_max_count = 1'000'000'000;

  std::optional<int> count;
  std::optional<Duration> duration;
  bool ends_at_failure = false;
};

constexpr Duration k_default_fuzz_budget = std::chrono::minutes(1);

/// What is not set here comes from the configuration.
struct RunOptions {
  /// For each test. Zero is no limit.
  std::optional<Duration> timeout;
  std::optional<int> retries;
  std::optional<int> jobs;
  bool fail_fast = false;
  std::optional<Shuffle> shuffle;
  std::optional<Repetition> repetition;
  /// A test that only passes on a retry fails the run.
  bool fails_on_flaky = false;
  /// It is one of many runs in search of a failure's cause, so its results are not stored.
  bool is_trial = false;
  /// For the test program or the framework.
  Strings arguments;
  /// A test that the source focuses on is an error, since it would keep the others from running.
  bool forbid_focus = false;
  /// Whether frameworks should act as they do in CI, where they write no snapshots. If it is not
  /// set, they go by their own variables.
  std::optional<bool> is_ci;
  /// Snapshots that differ are written anew.
  bool updates_snapshots = false;
  /// Build and ask the runners for their tests, and run none.
  bool only_discover = false;
  bool records_coverage = false;
  /// Records what each test reaches, so that later runs can select by function.
  bool records_per_test = false;
  /// Of statements, in percent.
  std::optional<double> min_coverage;
  /// Another run takes over if this one is cancelled, so it then says no more.
  bool is_watching = false;
  /// Narrows the selection to the tests that changes can affect.
  std::optional<Affected> affected;
  /// No timeout applies while debugging.
  std::optional<Debugging> debugging;
  Benchmarking bench;
  /// For all targets together. Zero is until they are stopped.
  std::optional<Duration> fuzz_budget;
  /// By ecosystem. They override those of the configuration.
  std::map<std::string, Settings, std::less<>> settings;
};

}  // namespace assay
