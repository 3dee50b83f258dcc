#pragma once

#include <memory>

#include "interfaces/adapter.hpp"

namespace assay::javascript {

std::unique_ptr<Adapter> make_adapter();

}  // namespace assay::javascript
