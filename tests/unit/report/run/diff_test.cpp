#include "report/run/diff.hpp"

#include <gmock/gmock.h>
#include <random>

#include "base/text/text.hpp"

namespace assay {
namespace {

std::string body_of(const Comparison& comparison) {
  return diff_of(comparison).substr(std::string_view("- expected\n+ actual\n\n").size());
}

TEST(Diff, ShowsChangesWithThreeLinesAroundThem) {
  EXPECT_EQ(body_of({"1\n2\n3\n4\n5\n6\n7", "1\n2\n3\n4\n5\nsix\n7\n8"}),
            "  ...\n  3\n  4\n  5\n- 6\n+ six\n  7\n+ 8\n");
}

TEST(Diff, ALineEndingIsShownWhereItIsTheDifference) {
  EXPECT_EQ(body_of({"a\r\nb", "a\nb"}), "- a\\r\n+ a\n  b\n");
}

TEST(Diff, BothSidesCanBeReadBackFromIt) {
  std::mt19937 random(1);
  const auto lines = [&] {
    Strings made(1 + (random() % 4));
    std::ranges::generate(made, [&] { return std::to_string(random() % 3); });
    return made;
  };
  for (int round = 0; round < 500; ++round) {
    const Strings expected = lines();
    const Strings actual = lines();
    const std::string diff = body_of({join(expected, "\n"), join(actual, "\n")});
    const auto side = [&](char other) {
      Strings read;
      for (const auto line : split_lines(diff)) {
        if (line.front() != other) {
          read.emplace_back(line.substr(2));
        }
      }
      return read;
    };
    if (!contains(diff, "...")) {
      EXPECT_EQ(side('+'), expected) << diff;
      EXPECT_EQ(side('-'), actual) << diff;
    }
  }
}

}  // namespace
}  // namespace assay
