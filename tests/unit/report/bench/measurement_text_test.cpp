#include <gmock/gmock.h>

#include "report/bench/measurement_text.hpp"

namespace assay::test {
namespace {

std::string bars_of(const std::vector<double>& times) {
  std::vector<PastMeasurement> trend;
  trend.reserve(times.size());
  for (const double time : times) {
    trend.push_back({.samples = {{1, {{"ns/op", time}}}}});
  }
  return sparkline(trend);
}

TEST(MeasurementText, ATimeHasThreeFiguresInItsOwnUnit) {
  EXPECT_EQ(time_text(0.2534), "0.253ns");
  EXPECT_EQ(time_text(999.4), "999ns");
  EXPECT_EQ(time_text(999.6), "1µs");
  EXPECT_EQ(time_text(1'236'000), "1.24ms");
  EXPECT_EQ(time_text(4.2e12), "4200s");
}

TEST(MeasurementText, NumbersHaveTheMeanAndTheSpread) {
  const Samples samples{{1, {{"ns/op", 90}, {"B/op", 4096}, {"a\x1b/op", 1}}},
                        {1, {{"ns/op", 100}, {"B/op", 4096}}},
                        {1, {{"ns/op", 110}, {"B/op", 4096}}}};
  EXPECT_THAT(numbers_text(samples), testing::StartsWith("100ns/op ± 10.0% · 4096 B/op · 1 a"));
  EXPECT_THAT(numbers_text(samples), testing::Not(testing::HasSubstr("\x1b")));
}

TEST(MeasurementText, NoiseIsNeverShownAsAChange) {
  Delta delta{.against = "main", .percent = 40, .p = 0.06};
  EXPECT_EQ(change_text(delta), "");
  EXPECT_EQ(delta_text(delta), "no significant change vs main (p=0.060)");
  delta.p.reset();
  EXPECT_EQ(change_text(delta), "");
  EXPECT_EQ(delta_text(delta), "too few samples to compare with main");
  delta.p = 0.04;
  EXPECT_EQ(change_text(delta), "+40.0% vs main");

  EXPECT_EQ(bars_of({100, 102, 101}), "100ns ▁▁▁ 101ns");
  EXPECT_EQ(bars_of({800, 100, 400}), "800ns █▁▄ 400ns");
  EXPECT_EQ(bars_of({100}), "");
}

}  // namespace
}  // namespace assay::test
