#pragma once

#include <optional>

#include "base/time.hpp"

namespace assay {

/// What is not set here comes from the configuration.
struct RunOptions {
  /// For each test. Zero is no limit.
  std::optional<Duration> timeout;
  std::optional<int> retries;
  std::optional<int> jobs;
  bool fail_fast = false;
  /// Build and ask the runners for their tests, and run none.
  bool only_discover = false;
};

}  // namespace assay
