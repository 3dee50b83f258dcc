#pragma once

#include <optional>
#include <string_view>

#include "model/run/verdict.hpp"

namespace assay::cmake {

/// The two values of the first failed assertion in a test's message, if it gives them.
std::optional<Comparison> gtest_comparison(std::string_view message);

}  // namespace assay::cmake
