#pragma once

#include "base/result.hpp"
#include "base/text/json_object.hpp"
#include "model/changes/coverage.hpp"
#include "report/style.hpp"

namespace assay {

enum class CoverageFormat : std::uint8_t { text, markdown, json, html, lcov, cobertura, go };

Result<CoverageFormat> coverage_format_named(std::string_view name);

/// Only text takes a style, only Cobertura names the `root`, and only HTML and Go need the
/// files' texts.
std::string write_coverage(const CoverageReport& report, CoverageFormat format,
                           const std::string& root, const Style& style = {});

enum class CoverageDetail : std::uint8_t { totals, tests, regions };

/// The fields of the JSON form. Each detail takes in those before it.
void add_coverage(JsonObject& json, const CoverageReport& report, CoverageDetail detail);

}  // namespace assay
