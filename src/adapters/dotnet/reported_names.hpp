#pragma once

#include "adapters/naming.hpp"

namespace assay::dotnet {

/// That of TRX, NUnit's XML and the JUnit loggers.
const Naming& reported_naming();

}  // namespace assay::dotnet
