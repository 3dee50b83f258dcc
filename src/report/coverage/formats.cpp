#include "report/coverage/formats.hpp"

#include <array>

#include "model/enum_names.hpp"
#include "report/coverage/exports.hpp"
#include "report/coverage/page.hpp"
#include "report/coverage/table.hpp"

namespace assay {
namespace {

constexpr int k_coverage_version = 1;

void add_totals(JsonObject& json, const CoverageTotals& totals) {
  for (const auto& [name, part] : k_coverage_measures) {
    const Share& share = totals.*part;
    json.object(name, JsonObject().number("covered", share.covered).number("total", share.total));
  }
}

std::string regions_as_json(const Regions& regions) {
  constexpr std::array<std::string_view, 3> k_kinds{"statement", "branch", "function"};
  JsonArray array;
  for (const Region& region : regions) {
    if (region.weight == 0) {
      continue;
    }
    JsonObject json;
    json.text("kind", k_kinds.at(static_cast<std::size_t>(region.type)))
        .number("line", region.start.line)
        .number("column", region.start.column)
        .number("endLine", region.end.line)
        .raw("endColumn",
             region.end.column == Position::k_line_end ? "null" : std::to_string(region.end.column))
        .number("count", region.count);
    if (region.type == Region::Type::function) {
      json.text("name", region.name);
    } else if (region.type == Region::Type::statement) {
      json.number("statements", region.weight);
    }
    array.add(json);
  }
  return array.json();
}

}  // namespace

Result<CoverageFormat> coverage_format_named(std::string_view name) {
  constexpr EnumNames<CoverageFormat, 7> k_names{"text", "markdown",  "json", "html",
                                                 "lcov", "cobertura", "go"};
  const auto format = k_names.value(name);
  if (!format) {
    return fail("must be text, markdown, json, html, lcov, cobertura or go, not '{}'", name);
  }
  return *format;
}

void add_coverage(JsonObject& json, const CoverageReport& report, CoverageDetail detail) {
  add_totals(json.number("schemaVersion", k_coverage_version), report.totals);
  JsonArray files;
  for (const CoveredFile& file : report.files) {
    JsonObject entry;
    add_totals(entry.text("file", file.file).flag("partial", file.is_partial), file.totals);
    if (detail >= CoverageDetail::tests) {
      JsonArray tests;
      std::ranges::for_each(file.tests, [&](std::size_t test) { tests.raw(std::to_string(test)); });
      entry.raw("tests", tests.json());
    }
    if (detail == CoverageDetail::regions) {
      entry.raw("regions", regions_as_json(file.regions));
    }
    files.add(entry);
  }
  json.raw("files", files.json()).texts("stale", report.stale);
  if (detail >= CoverageDetail::tests) {
    JsonArray tests;
    for (const CoveringTest& test : report.tests) {
      tests.add(JsonObject()
                    .text("id", test.id)
                    .texts("path", test.path)
                    .text_or_null("file", test.file)
                    .number_or_null("line", test.line));
    }
    json.raw("tests", tests.json());
  }
}

std::string write_coverage(const CoverageReport& report, CoverageFormat format,
                           const std::string& root, const Style& style) {
  switch (format) {
    case CoverageFormat::text:
      return coverage_as_text(report, style);
    case CoverageFormat::markdown:
      return coverage_as_markdown(report);
    case CoverageFormat::html:
      return coverage_as_html(report);
    case CoverageFormat::lcov:
      return coverage_as_lcov(report);
    case CoverageFormat::cobertura:
      return coverage_as_cobertura(report, root);
    case CoverageFormat::go:
      return coverage_as_cover_profile(report);
    default:
      JsonObject json;
      add_coverage(json, report, CoverageDetail::regions);
      return json.line();
  }
}

}  // namespace assay
