#include "model/tree/status.hpp"

#include <algorithm>

namespace assay {
namespace {

Status collect(const Node& node, const std::function<bool(const Node&)>& is_stale,
               Statuses& statuses) {
  Status status;
  if (node.last) {
    status = {node.last->verdict, is_stale(node)};
  }
  const bool speaks_for_children = node.kind != Kind::group && node.last && !node.last->partial;
  for (const Node* child : node.children) {
    const Status below = collect(*child, is_stale, statuses);
    // No test run renews a benchmark's verdict, and its pass says nothing of the tests.
    const bool is_aside = node.kind == Kind::group && child->kind == Kind::bench &&
                          (below.stale || !is_bad(below.verdict.value_or(Verdict::passed)));
    if (!speaks_for_children && !is_aside) {
      status = {std::max(status.verdict, below.verdict), status.stale || below.stale};
    }
  }
  if (status.verdict) {
    statuses.emplace(&node, status);
  }
  return status;
}

}  // namespace

Statuses statuses_of(const Node& root, const std::function<bool(const Node&)>& is_stale) {
  Statuses statuses;
  collect(root, is_stale, statuses);
  return statuses;
}

}  // namespace assay
