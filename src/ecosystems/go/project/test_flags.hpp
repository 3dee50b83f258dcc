// What the go command would pass a test binary, from GOFLAGS and the settings.
#pragma once

#include <chrono>
#include <string>

#include "base/time.hpp"
#include "ecosystems/go/project/name_filter.hpp"

namespace assay::go {

constexpr Duration k_usual_timeout = std::chrono::minutes(10);

struct TestFlags {
  /// Those that every process of the binary gets as they are.
  Strings passed_on;
  std::string run;
  std::string skip;
  int count = 1;
  /// For a whole process. Zero is no limit.
  Duration timeout = k_usual_timeout;
  bool fails_fast = false;
  /// -cpu makes each test run more than once.
  bool varies_processors = false;
  /// The binary was built with -cover.
  bool counts_coverage = false;
  /// The names of those that only another command of assay's can do.
  Strings foreign;

  static TestFlags of(const Strings& printed);

  /// A warning for each flag that has no effect on tests, or on benchmarks and fuzzing.
  [[nodiscard]] Strings unheeded(bool runs_tests) const;
};

}  // namespace assay::go
