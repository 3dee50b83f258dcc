#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run/verdict.hpp"

namespace assay {

/// How often a test has run, and how often it has failed.
struct FailureRate {
  std::size_t runs = 0;
  std::size_t failures = 0;

  [[nodiscard]] bool is_mixed() const { return failures > 0 && failures < runs; }
  /// "5 of 100 runs (5%)".
  [[nodiscard]] std::string text() const;
};

struct Repeats {
  static constexpr std::size_t k_max_distinct = 20;

  /// Failures that differ in no more than their numbers.
  struct Distinct {
    std::size_t count = 1;
    /// The first of them, and the seed of its round.
    TestResult result;
    std::optional<int> seed;
  };

  FailureRate rate;
  /// How many runs of the test could overlap.
  int at_once = 1;
  /// In the order in which they first came.
  std::vector<Distinct> failures;
};

/// Makes one result of all the runs of a test: its first failure, or else a pass.
class RepeatTally {
 public:
  void add(TestResult result, std::optional<int> seed);
  [[nodiscard]] bool has_failure() const { return m_repeats.rate.failures > 0; }
  [[nodiscard]] TestResult result(int at_once) const;

 private:
  Repeats m_repeats;
  std::vector<Hash> m_signatures;
  /// For as long as there is no failure.
  std::optional<TestResult> m_other;
  Duration m_total{};
};

}  // namespace assay
