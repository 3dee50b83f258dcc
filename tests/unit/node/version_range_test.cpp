#include "node/version_range.hpp"

#include <gmock/gmock.h>
#include <random>

#include "base/process/environment.hpp"
#include "support/child.hpp"
#include "support/sandbox.hpp"

namespace assay::node {
namespace {

std::string random_range(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::string(choices.begin()[random() % choices.size()]);
  };
  const auto version = [&] {
    return pick({"0", "1", "2"}) + pick({"", ".x", ".0", ".1", ".1.*", ".0.0", ".0.2", ".2.1"});
  };
  const auto comparator = [&] {
    return pick({"", "^", "~", ">", ">=", "<", "<=", "=", ">= ", "v"}) + version();
  };
  const auto interval = [&] {
    const auto form = random() % 3;
    return form == 0 ? version() + " - " + version()
                     : comparator() + (form == 1 ? "" : " " + comparator());
  };
  return random() % 3 == 0 ? interval() + " || " + interval() : interval();
}

TEST(VersionRange, HoldsWhatNpmsSemverHolds) {
  std::mt19937 random(1);
  Strings ranges(1000);
  std::ranges::generate(ranges, [&] { return random_range(random); });
  constexpr std::string_view k_oracle = R"(const { satisfies } = require("semver");
    for (const range of process.argv.slice(1)) {
      const all = [...Array(64).keys()].map((n) => `${n >> 4}.${(n >> 2) & 3}.${n & 3}`);
      console.log(all.filter((each) => satisfies(each, range)).join() || "none");
    })";
  Command oracle{{"node", "-e", std::string(k_oracle)}, test::source_path("."), own_environment()};
  append(oracle.arguments, ranges);
  const std::string output = test::Child(oracle).wait().output;
  const auto expected = split_lines(output);
  ASSERT_EQ(expected.size(), ranges.size());
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    const auto range = VersionRange::parse(ranges[index]);
    Strings held;
    for (int n = 0; range && n < 64; ++n) {
      if (const Version version{n >> 4, (n >> 2) & 3, n & 3}; range->holds(version)) {
        held.push_back(version.text());
      }
    }
    EXPECT_EQ(range ? join(held, ",") : "none", expected[index]) << ranges[index];
    if (range) {
      EXPECT_EQ(range->floor().text(), held.at(0)) << ranges[index];
    }
  }
}

TEST(VersionRange, RefusesWhatIsNoRange) {
  for (const char* text : {"latest", "^", "1.2.3.4", ">=2 <1", "1..2"}) {
    EXPECT_FALSE(VersionRange::parse(text)) << text;
  }
}

}  // namespace
}  // namespace assay::node
