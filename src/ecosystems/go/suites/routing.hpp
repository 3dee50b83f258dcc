// Who runs each of a package's tests: the test binary alone, assay's harness in it, or gotest.
#pragma once

#include <utility>
#include <vector>

#include "ecosystems/go/project/test_binary.hpp"

namespace assay::go {

struct Routing {
  /// Those outside any suite.
  Nodes functions;
  /// By suite, in the tree's order.
  std::vector<std::pair<const Node*, Nodes>> native;
  Nodes delegated;
};

/// The `F_` and `X_` of the suites' tests. As under gotest, a focused method leaves out the others
/// of its suite, and a focus of either kind leaves out the suites that have none.
std::vector<Marking> markings_of(const Node& package, const PackageSuites& suites,
                                 const Nodes& tests, bool run_has_focus);

/// Those that no route can take get their results in `plan`.
Routing route_tests(const PackageSuites& suites, const Nodes& tests, const RunOptions& options,
                    Plan& plan);

/// Those that the build has.
Nodes suites_of(const Node& package);
/// Starts the test binary for one suite.
Command suite_command(const TestBinary& binary, const Node& suite, const RunOptions& options);

}  // namespace assay::go
