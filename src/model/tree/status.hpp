#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "model/tree/node.hpp"

namespace assay {

/// What a listing shows for a node.
struct Status {
  std::optional<Verdict> verdict;
  /// An input has changed since the verdict was reached.
  bool stale = false;
};

/// Nodes with no verdict are left out.
using Statuses = std::unordered_map<const Node*, Status>;

/// Works out the status of each node. A group, and a test that last ran only in part, show the
/// worst of what they hold.
Statuses statuses_of(const Node& root, const std::function<bool(const Node&)>& is_stale);

}  // namespace assay
