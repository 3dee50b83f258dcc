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
    // GoogleTest adds no value to a literal, which is then what was expected, on whichever side.
    const bool is_first_literal = match->at(2).empty();
    const std::string first(match->at(is_first_literal ? 1 : 2));
    const std::string second(match->at(match->at(4).empty() ? 3 : 4));
    if (first == second) {
      return std::nullopt;
    }
    return is_first_literal && !match->at(4).empty() ? Comparison{first, second}
                                                     : Comparison{second, first};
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
