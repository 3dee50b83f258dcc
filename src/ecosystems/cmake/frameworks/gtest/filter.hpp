#pragma once

#include <string>

#include "base/text/text.hpp"

namespace assay::cmake {

constexpr std::string_view k_gtest_filter_flag = "--gtest_filter=";
constexpr std::string_view k_gtest_disabled_flag = "--gtest_also_run_disabled_tests";

/// A `--gtest_filter` value for the wanted names among all of a program's.
///
/// The syntax has no escapes. `?` stands in for each character that it reserves, and other names
/// that this lets in are excluded where they can be spelled.
std::string gtest_filter(const Strings& wanted, const Strings& all);

}  // namespace assay::cmake
