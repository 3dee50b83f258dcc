#pragma once

#include <optional>
#include <vector>

#include "model/tree/status.hpp"

namespace assay {

/// One line of `assay list`.
struct ListEntry {
  const Node& node;
  Status status;
  /// Oldest first. Absent unless it was asked for.
  std::optional<std::vector<HistoryEntry>> history;
};

}  // namespace assay
