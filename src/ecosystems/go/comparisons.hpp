// The expected and the actual value in what an example or an assertion library prints.
#pragma once

#include <optional>
#include <string_view>

#include "model/run/verdict.hpp"

namespace assay::go {

/// Of the output of an example that has failed.
std::optional<Comparison> comparison_in_example(std::string_view output);
/// Of one log entry: testify's and gotest's equality assertions, or a diff of go-cmp's.
std::optional<Comparison> comparison_in_log(std::string_view message);

}  // namespace assay::go
