#include <sys/wait.h>
#include <unistd.h>
#include <catch2/catch.hpp>

TEST_CASE("forks") {
  if (fork() == 0) {
    std::exit(0);
  }
  int status = -1;
  wait(&status);
  CHECK(status == 0);
}
