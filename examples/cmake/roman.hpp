#pragma once

#include <optional>
#include <string>
#include <utility>

/// The numeral for a number from 1 to 3999.
inline std::optional<std::string> to_roman(int number) {
  if (number < 1 || number > 3999) {
    return std::nullopt;
  }
  std::string numeral;
  for (const auto& [value, letters] : {std::pair{1000, "M"},
                                       {900, "CM"},
                                       {500, "D"},
                                       {400, "CD"},
                                       {100, "C"},
                                       {90, "XC"},
                                       {50, "L"},
                                       {40, "XL"},
                                       {10, "X"},
                                       {9, "IX"},
                                       {5, "V"},
                                       {4, "IV"},
                                       {1, "I"}}) {
    for (; number >= value; number -= value) {
      numeral += letters;
    }
  }
  return numeral;
}
