#pragma once

#include <optional>
#include <vector>

#include "model/status.hpp"

namespace assay {

/// One line of `assay list`.
struct ListedNode {
  const Node& node;
  Status status;
  /// Oldest first. Absent unless it was asked for.
  std::optional<std::vector<HistoryEntry>> history;
};

}  // namespace assay
