#include <gtest/gtest.h>

TEST(Cpu, Adds) {}
TEST(Gpu, Adds) {
  FAIL();
}
