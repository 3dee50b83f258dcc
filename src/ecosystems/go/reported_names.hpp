#pragma once

#include "interfaces/capabilities/report_names.hpp"

namespace assay::go {

/// That of `go test -json`, gotestsum and go-junit-report.
const ReportNameRules& reported_naming();

}  // namespace assay::go
