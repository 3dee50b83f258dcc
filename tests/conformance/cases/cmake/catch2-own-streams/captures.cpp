#include <unistd.h>
#include <catch2/catch.hpp>
#include <iostream>

static long printed_to(int descriptor) {
  std::cout.flush();
  const int file = fileno(std::tmpfile());
  const int saved = dup(descriptor);
  dup2(file, descriptor);
  std::cout << "text" << std::flush;
  dup2(saved, descriptor);
  return lseek(file, 0, SEEK_END);
}

TEST_CASE("captures") {
  SECTION("output") {
    CHECK(printed_to(1) == 4);
  }
  SECTION("errors") {
    CHECK(printed_to(2) == 0);
  }
}
