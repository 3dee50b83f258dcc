#include "engine/bench/bench_stage.hpp"

#include "base/fs/paths.hpp"

#include <algorithm>

namespace assay {
namespace {

constexpr int k_samples_to_compare = 5;

bool has_namesakes(const Node& benchmark) {
  int count = 0;
  for_each_node(top_level_test(benchmark), [&](const Node& other) {
    count += other.children.empty() && name_of(other.key) == name_of(benchmark.key) ? 1 : 0;
  });
  return count > 1;
}

}  // namespace

Task<Result<>> BenchStage::run(Jobs& jobs) {
  const auto first =
      std::ranges::find_if(jobs, [](const ProjectJob& job) { return !job.benchmarks().empty(); });
  if (first == jobs.end()) {
    co_return Result<>();
  }
  if (const std::string& revision = m_options.against_revision; !revision.empty()) {
    const Lease shown = first->show(fmt::format("building {} of", revision));
    const Result<> built = co_await m_revision.build(revision, jobs);
    if (!built) {
      co_return built;
    }
  }
  co_await m_context.keep_others_out();
  for (ProjectJob& job : jobs) {
    for (const DeferredBenchmark& benchmark : job.benchmarks()) {
      co_await measure(benchmark);
    }
  }
  warn_of_gaps();
  co_return Result<>();
}

int BenchStage::count_for(const Node& function) const {
  const bool compares = m_options.save || !m_options.against_revision.empty() ||
                        m_baselines.terms_of(function).against != nullptr;
  return m_options.count.value_or(compares ? k_samples_to_compare : 1);
}

Task<> BenchStage::measure(const DeferredBenchmark& benchmark) {
  BenchSampler sampling(benchmark);
  std::unique_ptr<BenchSampler> old;
  if (auto counterpart = m_revision.counterpart_of(benchmark)) {
    old = std::make_unique<BenchSampler>(std::move(*counterpart));
  }
  const int count = count_for(*benchmark.function);
  for (int round = 1; round <= count && !m_context.is_stopping(); ++round) {
    const Lease shown = benchmark.job->show(fmt::format("sample {} of {} in", round, count));
    if (old) {
      co_await old->run_round();
    }
    co_await sampling.run_round();
  }
  if (m_context.is_stopping()) {
    co_return;
  }
  const Baselines::Terms& terms = m_baselines.terms_of(*benchmark.function);
  m_has_gate = m_has_gate || terms.gate;
  for (const Node* node : sampling.nodes()) {
    auto [result, measurement] = *sampling.find(node->id);
    if (result.verdict != Verdict::passed || measurement.samples.empty()) {
      benchmark.job->results().publish(*node, std::move(result));
      continue;
    }
    measurement.platform = terms.platform;
    if (terms.against != nullptr || !m_options.against_revision.empty()) {
      measurement.delta = delta_of(*node, measurement, old.get());
      ++(measurement.delta ? m_compared : m_without_earlier);
      m_with_too_few += measurement.delta && !measurement.delta->p ? 1 : 0;
    }
    if (terms.gate) {
      judge(*node, measurement.delta);
    }
    conclude(*benchmark.job, *node, std::move(result), std::move(measurement));
  }
}

std::optional<Delta> BenchStage::delta_of(const Node& node, const Measurement& measurement,
                                          const BenchSampler* old) const {
  const Baselines::Terms& terms = m_baselines.terms_of(node);
  if (terms.against != nullptr) {
    const Baseline::Entry* entry = terms.against->find(measurement, has_namesakes(node));
    return entry == nullptr ? std::nullopt
                            : compare(entry->samples, measurement.samples, "baseline", terms.gate);
  }
  const BenchSampler::Folded* earlier = old == nullptr ? nullptr : old->find(node.id);
  if (earlier == nullptr || earlier->result.verdict != Verdict::passed) {
    return std::nullopt;
  }
  return compare(earlier->measurement.samples, measurement.samples, m_options.against_revision,
                 terms.gate);
}

void BenchStage::judge(const Node& node, const std::optional<Delta>& delta) {
  if (!delta) {
    return;
  }
  m_has_judged_any = true;
  if (!delta->p) {
    m_breaches.push_back(fmt::format("the gate cannot judge {}, as {} has too few samples of it",
                                     join(node.path(), " > "), delta->against));
  } else if (delta->breaches_gate()) {
    m_breaches.push_back(delta->breach(node.path()));
  }
}

void BenchStage::conclude(ProjectJob& job, const Node& node, TestResult result,
                          Measurement measurement) {
  if (m_options.profile.empty()) {
    m_context.workspace.store().put_measurement(job.root().id, node.id, measurement,
                                                job.results().inputs());
  }
  m_baselines.keep(node, measurement);
  result.measurement = std::make_shared<const Measurement>(std::move(measurement));
  job.results().publish(node, std::move(result));
}

void BenchStage::warn_of_gaps() const {
  const std::string& revision = m_options.against_revision;
  if (m_with_too_few > 0) {
    m_context.observer.on_warning(fmt::format(
        "too few samples to compare {}: it takes {} on each side, so use --count {} or more{}",
        count_of(m_with_too_few, "benchmark"), k_least_samples, k_least_samples,
        revision.empty() ? ", for the baseline too" : ""));
  }
  if (m_without_earlier > 0) {
    m_context.observer.on_warning(
        fmt::format("{} has no time for {} of {}, so those are not compared",
                    revision.empty() ? "the baseline" : revision, m_without_earlier,
                    count_of(m_without_earlier + m_compared, "benchmark")));
  }
}

std::optional<std::string> BenchStage::breach() const {
  if (m_has_gate && !m_has_judged_any && !m_context.is_stopping()) {
    const std::string& revision = m_options.against_revision;
    return revision.empty()
               ? "the gate has judged nothing, as no baseline has a time for any benchmark that "
                 "was "
                 "measured: save one with `assay bench --save`"
               : fmt::format(
                     "the gate has judged nothing, as {} has no time for any benchmark that "
                     "was measured",
                     revision);
  }
  return m_breaches.empty() ? std::nullopt : std::optional(join(m_breaches, "\n"));
}

}  // namespace assay
