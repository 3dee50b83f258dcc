#include "adapters/cmake/gtest_values.hpp"

#include "base/regex.hpp"

namespace assay::cmake {

std::optional<Comparison> gtest_comparison(std::string_view message) {
  static const Regex equality(
      R"(^Expected equality of these values:\n)"
      R"(  (.*)(?:\n    Which is: (.*))?\n  (.*)(?:\n    Which is: (.*))?)");
  static const Regex matcher(R"(^(?:Value of: .*\n)?Expected: (.*)\n  Actual: (.*))");
  static const Regex truth(R"(^Value of: .*\n  Actual: (.*)\nExpected: (.*))");
  if (const auto match = equality.find(message)) {
    // GoogleTest adds no value to a literal, or for a string perhaps only its address. A literal is
    // what was expected, on whichever side.
    const auto is_literal = [&](std::size_t side) {
      return match->at(side + 1).empty() ||
             (match->at(side).starts_with('"') && match->at(side + 1).starts_with("0x"));
    };
    const std::string first(match->at(is_literal(1) ? 1 : 2));
    const std::string second(match->at(is_literal(3) ? 3 : 4));
    if (first == second) {
      return std::nullopt;
    }
    return is_literal(1) && !is_literal(3) ? Comparison{first, second} : Comparison{second, first};
  }
  if (const auto match = matcher.find(message)) {
    return Comparison{std::string(match->at(1)), std::string(match->at(2))};
  }
  if (const auto match = truth.find(message)) {
    return Comparison{std::string(match->at(2)), std::string(match->at(1))};
  }
  return std::nullopt;
}

}  // namespace assay::cmake
