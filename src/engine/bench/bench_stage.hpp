#pragma once

#include <optional>
#include <string>

#include "engine/bench/baseline_checkout.hpp"
#include "engine/bench/baselines.hpp"
#include "engine/bench/bench_sampler.hpp"

namespace assay {

/// Measures the deferred benchmarks one at a time, once every build has ended, and compares them.
class BenchStage {
 public:
  BenchStage(RunContext& context, Baselines& baselines)
      : m_context(context), m_options(context.options.bench), m_baselines(baselines) {}

  Task<Result<>> run(Jobs& jobs);
  /// Why the gate is not passed: benchmarks have slowed down past it, or it could not judge them.
  [[nodiscard]] std::optional<std::string> breach() const;

 private:
  [[nodiscard]] int count_for(const Node& function) const;
  Task<> measure(const DeferredBenchmark& benchmark);
  [[nodiscard]] std::optional<Delta> delta_of(const Node& node, const Measurement& measurement,
                                              const BenchSampler* old) const;
  void conclude(ProjectJob& job, const Node& node, TestResult result, Measurement measurement);
  void judge(const Node& node, const std::optional<Delta>& delta);
  void warn_of_gaps() const;

  RunContext& m_context;
  const Benchmarking& m_options;
  Baselines& m_baselines;
  BaselineCheckout m_revision{m_context};
  Strings m_breaches;
  bool m_has_gate = false;
  bool m_has_judged_any = false;
  std::size_t m_compared = 0;
  std::size_t m_without_earlier = 0;
  std::size_t m_with_too_few = 0;
};

}  // namespace assay
