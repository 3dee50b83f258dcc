#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "model/changes/affected_reason.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// By the ids of tests.
using Choices = std::unordered_map<std::string, AffectedReason>;

/// What becomes of one project's selected tests.
struct AffectedTests {
  /// Tests that only the runner knows of yet are chosen too.
  Choices chosen;
  /// The ids of the topmost nodes that hold nothing else.
  Strings spared;
  /// Tests that only its sources' changes reach, by id, with what had been built for each.
  std::unordered_map<std::string, Hash> products;
  /// Spared tests that are chosen after all if the build changes what they use. Where that cannot
  /// be seen in their records, each has what had been built for it.
  std::unordered_map<std::string, Hash> pending;
  /// It must be built even if no test is chosen, as that may fail or bring new tests.
  bool needs_build = false;
  /// There is more to it than failures and tests that never ran.
  bool has_change = false;

  [[nodiscard]] bool takes_part() const { return needs_build || !chosen.empty(); }
};

/// Of the nodes that hold some of `tests` and nothing else.
Strings topmost_ids(const Node& root, const std::unordered_set<const Node*>& tests);
/// Chooses tests that were spared.
void choose_after_all(AffectedTests& affected_tests, const Tree& tree, const Choices& choices);

/// Spares the chosen tests whose causes `stays` rejects.
AffectedTests narrowed(AffectedTests affected_tests, const Tree& tree,
                       const std::function<bool(const AffectedReason&)>& stays);

}  // namespace assay
