// The formats that other tools read.
#pragma once

#include <string>

#include "model/changes/coverage.hpp"

namespace assay {

std::string coverage_as_lcov(const CoverageReport& report);
std::string coverage_as_cobertura(const CoverageReport& report, const std::string& root);
/// Of the files that have a `profile_name`.
std::string coverage_as_cover_profile(const CoverageReport& report);

}  // namespace assay
