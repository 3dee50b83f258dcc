#pragma once

#include <array>

#include "model/changes/coverage.hpp"
#include "report/style.hpp"

namespace assay {

constexpr std::array<std::pair<std::string_view, Share CoverageTotals::*>, 4> k_coverage_measures{
    {{"statements", &CoverageTotals::statements},
     {"lines", &CoverageTotals::lines},
     {"branches", &CoverageTotals::branches},
     {"functions", &CoverageTotals::functions}}};

/// The headings, a row for each file, and the totals. A measure that no tool gave has no column.
std::vector<Strings> coverage_rows(const CoverageReport& report);
/// What the figures leave out, in sentences.
Strings coverage_remarks(const CoverageReport& report);

std::string coverage_as_text(const CoverageReport& report, const Style& style);
std::string coverage_as_markdown(const CoverageReport& report);

}  // namespace assay
