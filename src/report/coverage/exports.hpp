// The formats that other tools read. Both go by lines.
#pragma once

#include <string>

#include "model/changes/coverage.hpp"

namespace assay {

std::string coverage_as_lcov(const CoverageReport& report);
std::string coverage_as_cobertura(const CoverageReport& report, const std::string& root);

}  // namespace assay
