// One model for what every coverage tool says.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/text/text.hpp"

namespace assay {

struct Position {
  /// The column at which a region of whole lines ends.
  static constexpr int k_line_end = 1 << 30;

  /// From 1.
  int line = 0;
  /// In UTF-16 code units, from 0, as editors count.
  int column = 0;

  auto operator<=>(const Position&) const = default;
};

struct Region {
  enum class Type : std::uint8_t {
    statement,
    branch,
    function,
    /// Exactly what ran, from a tool whose statements are only lines. It counts towards no total.
    stretch,
  };

  Type type = Type::statement;
  Position start;
  /// Just past it.
  Position end;
  /// Tells apart the branches of one place.
  int arm = 0;
  /// How many statements it holds.
  int weight = 1;
  std::uint64_t count = 0;
  /// Of a function.
  std::string name;

  static Region of_line(Type type, int line, std::uint64_t count) {
    return {.type = type, .start = {line, 0}, .end = {line, Position::k_line_end}, .count = count};
  }
  [[nodiscard]] auto place() const { return std::tie(type, start, end, arm); }
  [[nodiscard]] int last_line() const {
    return std::max(start.line, end.line - (end.column == 0 ? 1 : 0));
  }
  bool operator==(const Region&) const = default;
};

/// Sorted by place, each place once, unless said otherwise.
using Regions = std::vector<Region>;

/// Sorts them, and adds up those of one place.
void normalise(Regions& regions);
/// Adds `more`, with its counts.
void add_regions(Regions& regions, Regions more);
/// Adds those of `more` that are new, with no count.
void add_places(Regions& regions, const Regions& more);
/// Adds the counts of `hits` to the regions of their places. A tool with stretches only names a
/// branch that differs from what is around it, so they count its branches.
void add_hits(Regions& regions, const Regions& hits);
/// The regions that decide whether a line was reached: a function that lies within it, else the
/// statements on it.
Regions regions_at(const Regions& regions, int line);
/// By line, the highest count of the statements on it.
std::map<int, std::uint64_t> line_counts(const Regions& regions);

std::string encode(const Regions& regions);
Regions decode_regions(std::string_view bytes);

struct Share {
  std::uint64_t covered = 0;
  std::uint64_t total = 0;

  void add(const Share& other) {
    covered += other.covered;
    total += other.total;
  }
  /// 100 for nothing.
  [[nodiscard]] double percent() const;
};

struct CoverageTotals {
  Share statements;
  Share lines;
  Share branches;
  Share functions;

  static CoverageTotals of(const Regions& regions);
  void add(const CoverageTotals& other);
};

struct FileCoverage {
  /// Relative to the workspace.
  std::string file;
  Regions regions;
};

/// A test that reached a file.
struct CoveringTest {
  std::string id;
  Strings path;
  /// Of its declaration.
  std::string file;
  int line = 0;
};

struct CoveredFile {
  std::string file;
  Regions regions;
  CoverageTotals totals;
  /// An edit has outdated some of the tests that reached it, so the counts may be too low.
  bool is_partial = false;
  /// Indexes into the report's tests, where the tool tells tests apart.
  std::vector<std::size_t> tests;
  /// Only if it was asked for.
  std::string text;
  /// With `text`: what a cover profile calls it, if it can be in one.
  std::string profile_name;
};

/// The coverage that holds for the files as they are now.
struct CoverageReport {
  /// By name.
  std::vector<CoveredFile> files;
  /// Those whose coverage an edit has outdated.
  Strings stale;
  std::vector<CoveringTest> tests;
  CoverageTotals totals;
};

/// Why a report is below a minimum of statements, in percent. Nothing if it is not.
std::optional<std::string> shortfall_of(const CoverageReport& report, double minimum);

}  // namespace assay
