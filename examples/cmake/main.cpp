#include <cstdlib>
#include <iostream>

#include "roman.hpp"

int main(int argc, char** argv) {
  const auto numeral = to_roman(argc == 2 ? std::atoi(argv[1]) : 0);
  std::cout << numeral.value_or("give a number from 1 to 3999") << '\n';
  return numeral ? EXIT_SUCCESS : EXIT_FAILURE;
}
