#pragma once

#include "interfaces/ecosystem.hpp"

namespace assay::smoke {

Ecosystem make_ecosystem();

}  // namespace assay::smoke
