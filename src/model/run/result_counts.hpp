#pragma once

#include <optional>
#include <unordered_map>

#include "model/tree/node.hpp"

namespace assay {

/// Which nodes have a verdict in a run, and which of those its summary counts.
class ResultCounts {
 public:
  /// Returns whether the summary counts it. A node's children must come before it.
  bool add(const Node& node, const TestResult& result);
  [[nodiscard]] std::optional<Verdict> verdict_of(const Node& node) const;

 private:
  struct Tally {
    std::optional<Verdict> verdict;
    bool has_result_below = false;
    bool has_bad_below = false;
    /// Some of that is not in quarantine.
    bool fails_run_below = false;
  };

  std::unordered_map<const Node*, Tally> m_counts;
};

}  // namespace assay
