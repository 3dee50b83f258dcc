#pragma once

#include <memory>
#include <string>

#include "ecosystems/javascript/project/configurations.hpp"
#include "sessions/session.hpp"

namespace assay::javascript {

/// The recipe for a Node process that serves one run of a configuration.
std::shared_ptr<const SessionRecipe> node_process(const Configuration& configuration,
                                                  std::string folder,
                                                  const Environment& environment);

}  // namespace assay::javascript
