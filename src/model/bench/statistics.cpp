#include "model/bench/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace assay {
namespace {

double squared(double value) {
  return value * value;
}

}  // namespace

double mean_of(std::span<const double> values) {
  return values.empty() ? 0 : boost::math::statistics::mean(values.begin(), values.end());
}

double deviation_of(std::span<const double> values) {
  return values.size() < 2
             ? 0
             : std::sqrt(boost::math::statistics::sample_variance(values.begin(), values.end()));
}

WelchTest welch_test(std::span<const double> first, std::span<const double> second) {
  const auto first_size = static_cast<double>(first.size());
  const auto second_size = static_cast<double>(second.size());
  const double first_share = squared(deviation_of(first)) / first_size;
  const double second_share = squared(deviation_of(second)) / second_size;
  const double variance = first_share + second_share;
  const double difference = mean_of(first) - mean_of(second);
  if (variance == 0) {
    return {.p = difference == 0 ? 1.0 : 0.0};
  }
  WelchTest test{.t = difference / std::sqrt(variance),
                 .degrees_of_freedom = 1 / (squared(first_share / variance) / (first_size - 1) +
                                            squared(second_share / variance) / (second_size - 1))};
  if (std::isfinite(test.t) && std::isfinite(test.degrees_of_freedom)) {
    test.p = 2 * cdf(boost::math::students_t(test.degrees_of_freedom), -std::abs(test.t));
  }
  return test;
}

}  // namespace assay
