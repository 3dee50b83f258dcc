#pragma once

#include <string>

#include "model/changes/coverage.hpp"

namespace assay {

/// The table and each file's annotated text, in one page that needs no other file.
std::string coverage_as_html(const CoverageReport& report);

}  // namespace assay
