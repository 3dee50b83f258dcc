// Finds tests that are named by a string, as in `TEST_CASE("adds") { SECTION("zero") {...} }`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/tree/declaration.hpp"

namespace assay::cmake {

struct CaseMacro {
  enum class Role : std::uint8_t { suite, test, test_template, section };

  std::string_view name;
  Role role = Role::test;
  /// What the framework puts before the string, as in "Scenario: ".
  std::string_view title;
  /// Which of its arguments is the string, from 0.
  int argument = 0;
};

/// Each macro may also have the `prefix`, such as `CATCH_`. Frameworks share macros and a file need
/// not say whose they are, so what `found` has already is replaced only by a fuller reading.
void scan_cases(FileScan& found, std::string_view text, std::span<const CaseMacro> macros,
                std::string_view prefix);

}  // namespace assay::cmake
