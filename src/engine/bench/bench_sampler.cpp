#include "engine/bench/bench_sampler.hpp"

#include "base/process/suspension.hpp"
#include "engine/execute/plan_executor.hpp"

namespace assay {

Task<> BenchSampler::run_round() {
  if (std::exchange(m_gives_samples, false)) {
    std::vector<std::pair<const Node*, TestResult>> results;
    const ResultSink sink = [&](const Node& node, TestResult result) {
      results.emplace_back(&node, std::move(result));
    };
    // A benchmark's own clock runs on while it is suspended, so such a round is repeated.
    for (std::optional<Duration> before; before != time_suspended();) {
      before = time_suspended();
      results.clear();
      co_await execute_unit(*m_benchmark.job, m_benchmark.unit, sink);
    }
    for (auto& [node, result] : results) {
      take(*node, std::move(result));
    }
  }
}

/// The first round speaks for a benchmark, unless a later one goes worse.
void BenchSampler::take(const Node& node, TestResult result) {
  const auto [entry, is_first] = m_folded.try_emplace(node.id);
  auto& [kept, measurement] = entry->second;
  if (const auto taken = std::exchange(result.measurement, nullptr)) {
    Samples samples = std::move(measurement.samples);
    samples.insert(samples.end(), taken->samples.begin(), taken->samples.end());
    measurement = *taken;
    measurement.samples = std::move(samples);
    m_gives_samples = true;
  }
  const Duration duration = kept.duration + result.duration;
  if (is_first || (!is_bad(kept.verdict) && result.verdict > kept.verdict)) {
    kept = std::move(result);
  }
  kept.duration = duration;
}

void BenchSampler::add_nodes(const Node& node, Nodes& nodes) const {
  for (const Node* child : node.children) {
    add_nodes(*child, nodes);
  }
  if (m_folded.contains(node.id)) {
    nodes.push_back(&node);
  }
}

Nodes BenchSampler::nodes() const {
  Nodes nodes;
  add_nodes(*m_benchmark.function, nodes);
  for (const Node* group = m_benchmark.function->parent; group != nullptr; group = group->parent) {
    if (m_folded.contains(group->id)) {
      nodes.push_back(group);
    }
  }
  return nodes;
}

const BenchSampler::Folded* BenchSampler::find(const std::string& id) const {
  const auto found = m_folded.find(id);
  return found == m_folded.end() ? nullptr : &found->second;
}

}  // namespace assay
