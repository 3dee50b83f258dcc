#include "model/run/result_counts.hpp"

namespace assay {

bool ResultCounts::add(const Node& node, const TestResult& result) {
  const bool bad = is_bad(result.verdict);
  Tally& tally = m_counts[&node];
  tally.verdict = result.verdict;
  // A child's quarantine does not cover a failure of its parent's own.
  const bool is_own = !tally.has_bad_below ||
                      (!tally.fails_run_below && result.fails_run() && !result.message.empty());
  const bool counted = bad ? is_own : !tally.has_result_below && !result.partial;
  const bool fails_run = counted && result.fails_run();
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    Tally& parent = m_counts[above];
    parent.has_result_below = true;
    parent.has_bad_below = parent.has_bad_below || bad;
    parent.fails_run_below = parent.fails_run_below || fails_run;
  }
  return counted;
}

std::optional<Verdict> ResultCounts::verdict_of(const Node& node) const {
  const auto tally = m_counts.find(&node);
  return tally == m_counts.end() ? std::nullopt : tally->second.verdict;
}

}  // namespace assay
