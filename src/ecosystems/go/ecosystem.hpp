#pragma once

#include "interfaces/ecosystem.hpp"

namespace assay::go {

Ecosystem make_ecosystem();

}  // namespace assay::go
