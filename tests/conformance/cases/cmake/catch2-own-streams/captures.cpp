#include <unistd.h>
#include <catch2/catch.hpp>
#include <iostream>

TEST_CASE("captures") {
  std::cout.flush();
  const int file = fileno(std::tmpfile());
  const int saved = dup(STDOUT_FILENO);
  dup2(file, STDOUT_FILENO);
  std::cout << "text" << std::flush;
  dup2(saved, STDOUT_FILENO);
  CHECK(lseek(file, 0, SEEK_END) == 4);
}
