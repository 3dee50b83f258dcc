#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::javascript {

/// Which test files lead to which scripts, by their text. What it cannot follow concerns every
/// test.
std::unique_ptr<DependencyGraph> import_graph(const Project& project, const Node& top,
                                              const std::string& root);

}  // namespace assay::javascript
