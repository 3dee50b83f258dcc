// Finds the programs that link Google Benchmark, through CMake's file API: see cmake-file-api(7).
#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"

namespace assay::cmake {

struct BenchmarkProgram {
  std::string target;
  /// Absolute.
  std::string path;
};

/// Makes the next configure of a build folder describe its targets.
Result<> ask_for_targets(const std::string& folder);
/// `configuration` is empty if there is no choice to make.
std::vector<BenchmarkProgram> benchmark_programs(const std::string& folder,
                                                 const std::string& configuration);

}  // namespace assay::cmake
