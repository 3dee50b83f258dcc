#include <gmock/gmock.h>
#include <random>

#include "model/bench/measurement.hpp"
#include "model/bench/statistics.hpp"

namespace assay::test {
namespace {

Samples timed(const std::vector<double>& times) {
  Samples samples;
  samples.reserve(times.size());
  for (const double time : times) {
    samples.push_back({1, {{std::string(k_time_unit), time}}});
  }
  return samples;
}

Delta gated(const std::vector<double>& earlier, const std::vector<double>& later, double gate) {
  return compare(timed(earlier), timed(later), "baseline", gate).value_or(Delta{.p = -1});
}

/// In how many of 1,000 trials five samples a side trip a gate of 5%.
int trips(double slowdown, double noise) {
  std::mt19937 random(8);
  std::normal_distribution<double> normal(1, noise);
  const auto draw = [&](double mean) {
    std::vector<double> times(5);
    std::ranges::generate(times, [&] { return mean * normal(random); });
    return times;
  };
  int count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const std::vector<double> earlier = draw(100);
    count += gated(earlier, draw(100 * (1 + slowdown)), 5).breaches_gate() ? 1 : 0;
  }
  return count;
}

// The first two are the worked examples of Wikipedia's "Welch's t-test". The third is what R prints
// for `t.test(extra ~ group, data = sleep)`, on Student's data of 1908.
TEST(Welch, AgreesWithPublishedExamples) {
  struct Example {
    std::vector<double> first, second;
    WelchTest published;
  };
  const std::vector<Example> examples{
      {{27.5, 21.0, 19.0, 23.6, 17.0, 17.9, 16.9, 20.1, 21.9, 22.6, 23.1, 19.6, 19.0, 21.7, 21.4},
       {27.1, 22.0, 20.8, 23.4, 23.4, 23.5, 25.8, 22.0, 24.8, 20.2, 21.9, 22.1, 22.9, 20.5, 24.4},
       {-2.455356, 24.988529, 0.021378}},
      {{17.2, 20.9, 22.6, 18.1, 21.7, 21.4, 23.5, 24.2, 14.7, 21.8},
       {21.5, 22.8, 21.0, 23.0, 21.6, 23.6, 22.5, 20.7, 23.4, 21.8,
        20.7, 21.7, 21.5, 22.5, 23.6, 21.5, 22.5, 23.5, 21.5, 21.8},
       {-1.565434, 9.904741, 0.148842}},
      {{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0},
       {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
       {-1.8608, 17.776, 0.07939}}};
  for (const auto& [first, second, published] : examples) {
    const WelchTest test = welch_test(first, second);
    EXPECT_NEAR(test.t, published.t, 5e-5);
    EXPECT_NEAR(test.degrees_of_freedom, published.degrees_of_freedom, 5e-4);
    EXPECT_NEAR(test.p, published.p, 5e-6);
  }
}

TEST(Gate, EqualCodeSeldomTripsItHoweverNoisy) {
  for (const double noise : {0.01, 0.03, 0.1, 0.25}) {
    EXPECT_LE(trips(0, noise), 50) << noise;
  }
}

TEST(Gate, ATrueSlowdownTripsIt) {
  EXPECT_GE(trips(0.2, 0.03), 990);
}

TEST(Gate, TakesASignificantSlowdownPastItsLimit) {
  const std::vector<double> earlier{99, 100, 100, 101};
  EXPECT_TRUE(gated(earlier, {109, 110, 110, 111}, 9).breaches_gate());
  EXPECT_FALSE(gated(earlier, {109, 110, 110, 111}, 11).breaches_gate());
  EXPECT_FALSE(gated(earlier, {49, 50, 50, 51}, 0).breaches_gate());
  EXPECT_FALSE(gated(earlier, {50, 100, 200, 400}, 0).breaches_gate());
  EXPECT_EQ(gated(earlier, {900, 900, 900}, 0).p, std::nullopt);
  EXPECT_FALSE(gated(earlier, {900, 900, 900}, 0).breaches_gate());
}

TEST(Gate, TakesSamplesThatDoNotVary) {
  EXPECT_EQ(gated({5, 5, 5, 5}, {5, 5, 5, 5}, 0).p, 1.0);
  EXPECT_EQ(gated({5, 5, 5, 5}, {6, 6, 6, 6}, 0).p, 0.0);
  EXPECT_FALSE(compare(timed({0, 0, 0, 0}), timed({6, 6, 6, 6}), "", 0).has_value());
}

}  // namespace
}  // namespace assay::test
