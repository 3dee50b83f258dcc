#pragma once

#include "adapters/naming.hpp"

namespace assay::go {

/// That of `go test -json`, gotestsum and go-junit-report.
const Naming& reported_naming();

}  // namespace assay::go
