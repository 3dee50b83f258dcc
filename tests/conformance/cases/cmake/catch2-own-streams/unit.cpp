#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

// It calls no dup2().
TEST_CASE("plain") {
  SECTION("part") {
    CHECK(true);
  }
}
