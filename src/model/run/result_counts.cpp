#include "model/run/result_counts.hpp"

namespace assay {

bool ResultCounts::add(const Node& node, const TestResult& result) {
  const bool bad = is_bad(result.verdict);
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    Tally& parent = m_counts[above];
    parent.has_result_below = true;
    parent.has_bad_below = parent.has_bad_below || bad;
  }
  Tally& tally = m_counts[&node];
  tally.verdict = result.verdict;
  return bad ? !tally.has_bad_below : !tally.has_result_below && !result.partial;
}

std::optional<Verdict> ResultCounts::verdict_of(const Node& node) const {
  const auto tally = m_counts.find(&node);
  return tally == m_counts.end() ? std::nullopt : tally->second.verdict;
}

}  // namespace assay
