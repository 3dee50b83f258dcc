// Finds why one test fails only sometimes, by running it alone and with others.
//
// No test is blamed on the word of a bisection, which chance can lead anywhere. The culprits must
// then stand a series of runs with them and without, that chance would hardly ever give.
#pragma once

#include "base/async/task.hpp"
#include "model/flaky/diagnosis.hpp"

namespace assay {

/// The tests to run with the one in question.
struct Company {
  enum class Extent : std::uint8_t { listed, project, ecosystem };

  Extent extent = Extent::listed;
  Strings tests;
  std::optional<int> seed;
};

struct Observation {
  bool has_failed = false;
  /// The ids of the other tests that ran.
  Strings others;
  /// Each of them had ended when the test started.
  bool has_followed_all = false;
};

class Trials {
 public:
  virtual ~Trials() = default;

  /// One run after another. It may make fewer, to keep within a `limit` that is not zero.
  virtual Task<FailureRate> run_alone(std::size_t count, Duration limit) = 0;
  /// Nothing if the test did not get to its end.
  virtual Task<std::optional<Observation>> run_with(Company company) = 0;
  /// No more runs can be had.
  [[nodiscard]] virtual bool is_over() const = 0;
  virtual void announce(std::string_view step) = 0;
};

struct SearchStart {
  /// What is known of its runs alone.
  FailureRate alone;
  /// Of an order in which it has failed.
  std::optional<int> telling_seed;
  /// The first of the seeds to try.
  int seed = 1;
  /// Its ecosystem has other projects.
  bool has_neighbours = false;
};

Task<Finding> find_cause(Trials& trials, SearchStart start);

}  // namespace assay
