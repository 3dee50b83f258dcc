// Writes the Test and Fuzz functions that run suites, for runtime/go/harness.go.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/go/suites/fixtures.hpp"

namespace assay::go {

struct NativeSuite {
  const Suite* suite = nullptr;
  FixtureGraph graph;
  /// Those of its cases that `can_call` accepts.
  std::vector<Method> cases;
};

/// `release` is the minor version of gotest whose rules hold.
bool can_call(const Suite& suite, const FixtureGraph& graph, const Method& method, int release);
std::string harness_text(std::string_view package, const std::vector<NativeSuite>& suites,
                         int release);
/// The value of ASSAY_SUITE that makes a test binary run it.
std::string harness_name(const Suite& suite);
bool is_exclusive(const Suite& suite);

}  // namespace assay::go
