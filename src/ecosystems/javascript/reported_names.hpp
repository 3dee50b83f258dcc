#pragma once

#include "interfaces/capabilities/report_names.hpp"

namespace assay::javascript {

/// That of the JUnit reporters of Vitest, Mocha and Jest.
const ReportNameRules& reported_naming();

}  // namespace assay::javascript
