#include "model/tallies.hpp"

namespace assay {

bool Tallies::add(const Node& node, const TestResult& result) {
  const bool bad = is_bad(result.verdict);
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    Tally& parent = m_tallies[above];
    parent.has_result_below = true;
    parent.has_bad_below = parent.has_bad_below || bad;
  }
  Tally& tally = m_tallies[&node];
  tally.verdict = result.verdict;
  return bad ? !tally.has_bad_below : !tally.has_result_below && !result.partial;
}

std::optional<Verdict> Tallies::verdict_of(const Node& node) const {
  const auto tally = m_tallies.find(&node);
  return tally == m_tallies.end() ? std::nullopt : tally->second.verdict;
}

}  // namespace assay
