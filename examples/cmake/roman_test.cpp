#include "roman.hpp"

#include <gtest/gtest.h>

TEST(Roman, RepeatsLetters) {
  EXPECT_EQ(to_roman(3003), "MMMIII");
}

TEST(Roman, SubtractsBeforeALargerLetter) {
  EXPECT_EQ(to_roman(449), "CDXLIX");
}

class OutOfRange : public testing::TestWithParam<int> {};

TEST_P(OutOfRange, HasNoNumeral) {
  EXPECT_EQ(to_roman(GetParam()), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(Edges, OutOfRange, testing::Values(0, 4000));
