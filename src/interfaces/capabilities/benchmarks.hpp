// For an ecosystem whose own files or variables shape how its benchmarks are compared.
#pragma once

#include <optional>
#include <string>

#include "interfaces/services.hpp"
#include "model/bench/measurement.hpp"

namespace assay {

struct BenchDefaults {
  /// Absolute, or empty.
  std::string baseline;
  std::optional<double> gate;
};

class BenchmarkRules {
 public:
  virtual ~BenchmarkRules() = default;

  [[nodiscard]] virtual Platform platform(const Environment& environment) const = 0;
  [[nodiscard]] virtual Result<BenchDefaults> defaults(const Project& project,
                                                       const std::string& root) const = 0;
};

}  // namespace assay
