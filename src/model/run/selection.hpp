#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/text/regex.hpp"
#include "model/run/subtest_search.hpp"
#include "model/tree/id.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// A `PATH`, a `FILE:LINE` or an `--id`.
struct Selector {
  /// As the user wrote it. Empty for the current folder, where they wrote nothing.
  std::string text;
  /// Relative to the workspace. Empty for an id.
  std::string path;
  int line = 0;
};

/// What is to be done with a selection. A selector that finds nothing fit for that matches nothing.
enum class Purpose : std::uint8_t { look, test, bench, fuzz };

/// Such work needs the machine to itself, so it starts only when all projects are built.
inline bool is_staged(Purpose purpose) {
  return purpose == Purpose::bench || purpose == Purpose::fuzz;
}

/// "test", "benchmark" or "fuzz target".
std::string_view noun_of(Purpose purpose);

/// Why a selection whose selectors all matched has nothing to run. `absence` is why a test that the
/// source suggests was left out, if one was.
std::string why_nothing_runs(Purpose purpose, std::string_view absence);

/// The union of the selectors (everything, if there are none), narrowed by the rest.
struct Selection {
  std::vector<Selector> selectors;
  std::optional<Regex> grep;
  bool failed = false;
  /// The ids of nodes to leave out, with all that is below them.
  Strings excluded;
  Purpose purpose = Purpose::look;
  /// A run adds it to `grep`.
  std::optional<SubtestSearch> search;
  /// Leaves out the nodes whose names match.
  std::optional<Regex> skip;
  /// A test must have one of the first, if there are any, and none of the second.
  Strings tags;
  Strings skipped_tags;

  /// Whether it looks at each test of a group, so that none can be taken whole.
  [[nodiscard]] bool sifts() const { return skip || !tags.empty() || !skipped_tags.empty(); }
  /// Whether `skip` leaves out a subtest. Its parent runs without it.
  [[nodiscard]] bool skips_subtest(const Node& node) const;
  /// Whether it leaves no test out.
  [[nodiscard]] bool is_whole() const;
  /// Whether it takes in a folder with all that is in it.
  [[nodiscard]] bool takes_whole(const std::string& folder) const;
  /// The selectors whose indexes are not in `matched`.
  [[nodiscard]] std::vector<Selector> unmatched(const std::set<std::size_t>& matched) const;
  /// Whether a folder or anything below it can hold selected tests.
  [[nodiscard]] bool reaches(std::string_view folder) const;
  /// Whether a selector names this folder, or something in it.
  [[nodiscard]] bool points_into(std::string_view folder) const;
  /// Whether a project can hold selected tests, given the sources that declare its tests.
  [[nodiscard]] bool reaches(const ProjectName& project, const Strings& sources) const;
};

/// Reads the pattern of `--grep` or `--skip`. An error starts with `option`.
Result<Regex> name_pattern(std::string_view option, const std::string& text);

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
