// Reads what Google Benchmark writes for --benchmark_out.
#pragma once

#include <string>
#include <string_view>

#include "model/bench/measurement.hpp"
#include "model/run/verdict.hpp"

namespace assay::cmake {

struct BenchmarkReport {
  /// Errored if it says nothing of the benchmark.
  Verdict verdict = Verdict::errored;
  std::string message;
  /// The mean of its repetitions.
  Sample sample;
};

BenchmarkReport read_benchmark_report(std::string_view json, const std::string& name);

}  // namespace assay::cmake
