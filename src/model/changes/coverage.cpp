#include "model/changes/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/result.hpp"
#include "model/packing.hpp"

namespace assay {
namespace {

bool comes_before(const Region& one, const Region& other) {
  return one.place() < other.place();
}

void count_branches(Regions& regions, const Regions& hits) {
  const auto stretches = std::ranges::equal_range(hits, Region::Type::stretch, {}, &Region::type);
  const auto branches = std::ranges::equal_range(regions, Region::Type::branch, {}, &Region::type);
  for (const Region& stretch : stretches) {
    auto branch = std::ranges::lower_bound(branches, stretch.start, {}, &Region::start);
    for (; branch != branches.end() && branch->start < stretch.end; ++branch) {
      branch->count += stretch.count;
    }
  }
}

}  // namespace

void normalise(Regions& regions) {
  std::ranges::sort(regions, comes_before);
  Regions distinct;
  for (Region& region : regions) {
    if (!distinct.empty() && distinct.back().place() == region.place()) {
      distinct.back().count += region.count;
    } else {
      distinct.push_back(std::move(region));
    }
  }
  regions = std::move(distinct);
}

void add_regions(Regions& regions, Regions more) {
  std::ranges::move(more, std::back_inserter(regions));
  normalise(regions);
}

void add_places(Regions& regions, const Regions& more) {
  const auto known = std::ssize(regions);
  for (const Region& region : more) {
    if (region.type != Region::Type::stretch &&
        !std::binary_search(regions.begin(), regions.begin() + known, region, comes_before)) {
      regions.emplace_back(region).count = 0;
    }
  }
  std::ranges::inplace_merge(regions, regions.begin() + known, comes_before);
}

void add_hits(Regions& regions, const Regions& hits) {
  const bool has_stretches = !hits.empty() && hits.back().type == Region::Type::stretch;
  for (const Region& hit : hits) {
    const auto found = std::ranges::lower_bound(regions, hit, comes_before);
    if (found != regions.end() && found->place() == hit.place() &&
        (!has_stretches || hit.type != Region::Type::branch)) {
      found->count += hit.count;
    }
  }
  count_branches(regions, hits);
}

Regions regions_at(const Regions& regions, int line) {
  Regions found;
  std::ranges::copy_if(regions, std::back_inserter(found), [&](const Region& region) {
    return region.type == Region::Type::function && region.start.line == line &&
           region.last_line() == line;
  });
  if (found.empty()) {
    std::ranges::copy_if(regions, std::back_inserter(found), [&](const Region& region) {
      return region.type == Region::Type::statement && region.start.line <= line &&
             line <= region.last_line();
    });
  }
  return found;
}

std::map<int, std::uint64_t> line_counts(const Regions& regions) {
  std::map<int, std::uint64_t> counts;
  for (const Region& region : regions) {
    if (region.type == Region::Type::statement && region.weight > 0) {
      for (int line = region.start.line; line <= region.last_line(); ++line) {
        counts[line] = std::max(counts[line], region.count);
      }
    }
  }
  return counts;
}

std::string encode(const Regions& regions) {
  Packer out;
  for (const Region& region : regions) {
    const int end_column = region.end.column == Position::k_line_end ? 0 : region.end.column + 1;
    out.number(static_cast<int>(region.type)).number(region.start.line).number(region.start.column);
    out.number(std::max(region.end.line - region.start.line, 0)).number(end_column);
    out.number(region.arm).number(region.weight).number(region.count).text(region.name);
  }
  return out.bytes();
}

Regions decode_regions(std::string_view bytes) {
  Regions regions;
  Unpacker in(bytes);
  while (!in.at_end()) {
    Region& region = regions.emplace_back(Region{in.number<Region::Type>(),
                                                 {in.number<int>(), in.number<int>()},
                                                 {in.number<int>(), in.number<int>()},
                                                 in.number<int>(),
                                                 in.number<int>(),
                                                 in.number(),
                                                 in.text()});
    if (region.start.line < 0 || region.end.line < 0 ||
        region.end.line >= std::numeric_limits<int>::max() - region.start.line ||
        region.end.column < 0) {
      return {};
    }
    region.end.line += region.start.line;
    region.end.column = region.end.column == 0 ? Position::k_line_end : region.end.column - 1;
  }
  return in.ok() ? regions : Regions();
}

double Share::percent() const {
  return total == 0 ? 100 : 100 * static_cast<double>(covered) / static_cast<double>(total);
}

CoverageTotals CoverageTotals::of(const Regions& regions) {
  CoverageTotals totals;
  for (const Region& region : regions) {
    const auto weight = static_cast<std::uint64_t>(region.weight);
    const Share share{region.count > 0 ? weight : 0, weight};
    if (region.type == Region::Type::statement) {
      totals.statements.add(share);
    } else if (region.type != Region::Type::stretch) {
      (region.type == Region::Type::branch ? totals.branches : totals.functions).add(share);
    }
  }
  for (const auto& [line, count] : line_counts(regions)) {
    totals.lines.add({count > 0 ? 1U : 0U, 1});
  }
  return totals;
}

void CoverageTotals::add(const CoverageTotals& other) {
  statements.add(other.statements);
  lines.add(other.lines);
  branches.add(other.branches);
  functions.add(other.functions);
}

std::optional<std::string> shortfall_of(const CoverageReport& report, double minimum) {
  const Share& statements = report.totals.statements;
  const auto partial = std::ranges::find_if(report.files, &CoveredFile::is_partial);
  // What a partial file lacks can only raise the share.
  const bool is_in_doubt = partial != report.files.end() && statements.percent() < minimum;
  if (minimum > 0 && (!report.stale.empty() || is_in_doubt)) {
    return fmt::format(
        "the coverage of {} is out of date, so the minimum of {}% cannot be checked: run the tests "
        "with --coverage",
        report.stale.empty() ? partial->file : report.stale.front(), minimum);
  }
  if (minimum > 0 && statements.total == 0) {
    return fmt::format("no coverage was measured, so the minimum of {}% is not met", minimum);
  }
  if (statements.percent() < minimum) {
    // Rounding could bring it up to the minimum.
    return fmt::format("{}% of statements are covered, below the minimum of {}%",
                       std::floor(statements.percent() * 100) / 100, minimum);
  }
  return std::nullopt;
}

}  // namespace assay
