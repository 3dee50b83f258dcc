#pragma once

#include "interfaces/ecosystem.hpp"

namespace assay::cmake {

Ecosystem make_ecosystem();

}  // namespace assay::cmake
