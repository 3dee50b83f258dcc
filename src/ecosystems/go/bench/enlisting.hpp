#pragma once

#include "ecosystems/go/suites/suite_run.hpp"

namespace assay::go {

/// Hands the engine the selected benchmarks or fuzz targets, each with its route.
Task<> enlist_package(const BuiltPackage& package, Nodes functions, Nodes in_suites,
                      std::string goroot);

}  // namespace assay::go
