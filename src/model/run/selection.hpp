#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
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

}  // namespace assay
