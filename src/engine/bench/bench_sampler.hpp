#pragma once

#include <unordered_map>

#include "engine/run/project_job.hpp"

namespace assay {

/// Runs the benchmarks of one function again and again, and folds the rounds into one result each.
class BenchSampler {
 public:
  struct Folded {
    TestResult result;
    Measurement measurement;
  };

  explicit BenchSampler(DeferredBenchmark benchmark) : m_benchmark(std::move(benchmark)) {}

  /// Takes one sample of each, in a process of its own. Does nothing after a round that gave none.
  Task<> run_round();

  /// Those that have a result, children first.
  [[nodiscard]] Nodes nodes() const;
  /// Null if it has no result.
  [[nodiscard]] const Folded* find(const std::string& id) const;

 private:
  void take(const Node& node, TestResult result);
  void add_nodes(const Node& node, Nodes& nodes) const;

  DeferredBenchmark m_benchmark;
  std::unordered_map<std::string, Folded> m_folded;
  bool m_gives_samples = true;
};

}  // namespace assay
