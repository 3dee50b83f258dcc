#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "model/debugging.hpp"
#include "model/settings.hpp"

namespace assay {

/// What is not set here comes from the configuration.
struct RunOptions {
  /// For each test. Zero is no limit.
  std::optional<Duration> timeout;
  std::optional<int> retries;
  std::optional<int> jobs;
  bool fail_fast = false;
  /// A test that the source focuses on is an error, since it would keep the others from running.
  bool forbid_focus = false;
  /// Frameworks should act as they do in CI, where they write no snapshots.
  bool is_ci = false;
  /// Snapshots that differ are written anew.
  bool updates_snapshots = false;
  /// Build and ask the runners for their tests, and run none.
  bool only_discover = false;
  /// No timeout applies while debugging.
  std::optional<Debugging> debugging;
  /// By adapter. They override those of the configuration.
  std::map<std::string, Settings, std::less<>> settings;
};

}  // namespace assay
