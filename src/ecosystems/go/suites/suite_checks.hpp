#pragma once

#include "ecosystems/go/suites/suites.hpp"

namespace assay::go {

/// Adds to its `mistakes`. `is_preempted`: the package has a function with its harness's name.
void check_suite(Suite& suite, bool is_preempted);

}  // namespace assay::go
