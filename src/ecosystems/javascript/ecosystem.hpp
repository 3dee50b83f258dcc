#pragma once

#include "interfaces/ecosystem.hpp"

namespace assay::javascript {

Ecosystem make_ecosystem();

}  // namespace assay::javascript
