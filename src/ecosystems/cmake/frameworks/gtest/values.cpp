#include "ecosystems/cmake/frameworks/gtest/values.hpp"

#include "base/text/regex.hpp"

namespace assay::cmake {

std::optional<Comparison> gtest_comparison(std::string_view message) {
  static const Regex equality(
      R"(^Expected equality of these values:\n)"
      R"(  (.*)(?:\n    Which is: (.*))?\n  (.*)(?:\n    Which is: (.*))?)");
  static const Regex matcher(R"(^(?:Value of: .*\n)?Expected: (.*)\n  Actual: (.*))");
  static const Regex truth(R"(^Value of: .*\n  Actual: (.*)\nExpected: (.*))");
  if (const auto match = equality.find(message)) {
    // A literal is what was expected, on whichever side. GoogleTest may give a string's address as
    // its value.
    static const Regex literal(R"(^(-?\.?\d[\w.'+-]*|".*"|'.*')$)");
    const auto is_literal = [&](std::size_t side) {
      return match->at(side + 1).empty() || literal.found_in(match->at(side));
    };
    const auto value_at = [&](std::size_t side) {
      const std::string_view value = match->at(side + 1);
      return std::string(
          value.empty() || (is_literal(side) && value.starts_with("0x")) ? match->at(side) : value);
    };
    const std::string first = value_at(1);
    const std::string second = value_at(3);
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
