#pragma once

#include "interfaces/capabilities/report_names.hpp"

namespace assay::cmake {

/// That of GoogleTest's XML and `ctest --output-junit`.
const ReportNameRules& reported_naming();

}  // namespace assay::cmake
