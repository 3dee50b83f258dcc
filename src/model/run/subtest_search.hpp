// Which parents must run to learn whether `--grep` matches a subtest whose name is computed.
//
// Any of them could hold a match, but running a test that the user meant to leave out has its own
// cost. So all are searched only when the pattern has no other reading.
#pragma once

#include <string_view>
#include <vector>

#include "base/text/regex.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// What `--grep` is matched against: the labels from the root down, with spaces between them.
std::string grep_text(const Node& node);

class SubtestSearch {
 public:
  /// `trees` are those of all the projects that the run reaches.
  SubtestSearch(const Regex& grep, const std::vector<const Tree*>& trees);

  /// For a test that the pattern does not match itself.
  [[nodiscard]] bool reaches(const Node& test) const;

 private:
  /// Whether the pattern spells out this test, or one above it, and then goes on.
  [[nodiscard]] bool leads_into(const Node& test) const;
  [[nodiscard]] bool names_a_test(const Node& node) const;

  Regex m_grep;
  /// The pattern up to each place where one name can end and the next begin.
  std::vector<Regex> m_starts;
  bool m_is_everywhere = false;
};

}  // namespace assay
