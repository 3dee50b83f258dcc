#pragma once

#include "ecosystems/javascript/project/configurations.hpp"

namespace assay::javascript {

std::shared_ptr<Driver> make_bridge_driver(const ConfiguredTests& program, ProjectContext& context);

}  // namespace assay::javascript
