#pragma once

#include <utility>
#include <vector>

#include "ecosystems/go/suites/suite_run.hpp"

namespace assay::go {

struct SuiteRouting {
  /// By suite, in the tree's order.
  std::vector<std::pair<const Node*, Nodes>> native;
  Nodes delegated;
};

/// Gives their results to those that a marker or a mistake keeps from running, and sorts the rest.
SuiteRouting route_suite_tests(const BuiltPackage& package, const Nodes& tests);

/// Those that the build has.
Nodes suites_of(const Node& package);
/// Starts the test binary for one suite.
Command suite_command(const BuiltPackage& package, const Node& suite);

}  // namespace assay::go
