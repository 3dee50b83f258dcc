// The tree as a specification: its names as words, with verdicts and totals.
#pragma once

#include <string>
#include <vector>

#include "model/run/run_observer.hpp"
#include "model/tree/status.hpp"

namespace assay {

struct SpecEntry {
  const Node* node = nullptr;
  std::string title;
  Status status;
  /// Why it failed, unless its children say.
  std::optional<TestResult> failure;
  /// Of a fuzz target that has run. Only those that fail are among its children.
  std::optional<std::size_t> seeds;
  std::vector<SpecEntry> children;
};

/// It refers to the nodes that it was given.
struct Spec {
  /// Adds one project: these nodes of it, with all that is above and below them.
  void add(const Nodes& picked, const Statuses& statuses, const Failures& failures);

  std::vector<SpecEntry> projects;
  /// Counts leaves, as a run's summary does, but a fuzz target once for all of its seeds.
  Summary totals;
  std::size_t fuzz_targets = 0;
  std::size_t not_run = 0;
  std::size_t stale = 0;
};

}  // namespace assay
