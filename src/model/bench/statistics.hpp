#pragma once

#include <span>

namespace assay {

double mean_of(std::span<const double> values);
/// The sample standard deviation. It is 0 for fewer than two values.
double deviation_of(std::span<const double> values);

struct WelchTest {
  double t = 0;
  double degrees_of_freedom = 0;
  /// Two-sided.
  double p = 1;
};

/// Each side needs two values or more.
WelchTest welch_test(std::span<const double> first, std::span<const double> second);

}  // namespace assay
