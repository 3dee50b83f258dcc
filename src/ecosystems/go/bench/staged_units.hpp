#pragma once

#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/suites/routing.hpp"

namespace assay::go {

/// The selected benchmarks or fuzz targets, each with its route. `gotest` is empty if none takes
/// that one.
std::vector<TestUnit> staged_units(const TestBinary& binary, RunServices& services,
                                   const FailureParser& failure_parser, const Routing& routing,
                                   Strings gotest);

}  // namespace assay::go
