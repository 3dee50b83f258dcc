// Finds the nodes of a tree that a selection stands for.
#pragma once

#include <unordered_map>
#include <vector>

#include "model/run/selection.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// How directly the user asked for a node. It decides what a test's absence means.
enum class Intent : std::uint8_t {
  /// As part of something larger.
  implied,
  /// Only those of its subtests that `--grep` turns out to match.
  searched,
  /// By `--grep` or `--failed`.
  matched,
  /// By its id or line, or by a file in which no runner knows a test.
  named,
};

struct Pick {
  const Node* node;
  Intent intent;
};

struct Picks {
  /// The topmost selected nodes, in the tree's order. Each stands for all that is below it.
  std::vector<Pick> nodes;
  /// The tests that were named, including those that lie below another pick.
  Nodes named;
  /// The indexes of the selectors that matched in this tree.
  std::vector<std::size_t> matched_selectors;
};

/// With a `scope`, only what lies within it.
Picks select(const Selection& selection, const Tree& tree, const ProjectName& project,
             const Node* scope = nullptr);

/// Whether a runner's account of a group could hold selected tests, whatever is known of it now.
bool may_select(const Selection& selection, const Tree& tree, const ProjectName& project,
                const Node& group);
/// Whether `skip` leaves out a subtest. Its parent runs without it.
bool skips_subtest(const Selection& selection, const Node& node);
/// Replaces groups with what they hold, and keeps what fits the purpose.
std::vector<Pick> runnable(const std::vector<Pick>& picks, Purpose purpose = Purpose::test);

/// Resolving every exclusion for each of many files would take quadratic time.
class ExclusionIndex {
 public:
  explicit ExclusionIndex(const Strings& ids);

  /// The selection, with only the exclusions that can concern `scope`. Nothing if that may be all.
  [[nodiscard]] std::optional<Selection> narrow(const Selection& selection,
                                                const Node& scope) const;

 private:
  /// The ids, by each of their segments and by the last.
  std::unordered_multimap<std::string, std::string> m_through;
  std::unordered_multimap<std::string, std::string> m_ending;
};

}  // namespace assay
