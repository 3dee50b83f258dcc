#pragma once

#include "interfaces/capabilities/report_names.hpp"

namespace assay::dotnet {

/// That of TRX, NUnit's XML and the JUnit loggers.
const ReportNameRules& reported_naming();

}  // namespace assay::dotnet
