#pragma once

#include "adapters/naming.hpp"

namespace assay::javascript {

/// That of the JUnit reporters of Vitest, Mocha and Jest.
const Naming& reported_naming();

}  // namespace assay::javascript
