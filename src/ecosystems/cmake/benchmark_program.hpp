#pragma once

#include "interfaces/framework.hpp"

namespace assay::cmake {

/// A program that links Google Benchmark.
struct BuiltBenchmarks final : Program {
  /// Keeps it from being built again while it is measured.
  Lease lock;
};

/// CTest may know the same program as a test, under the same name.
inline NodeInfo benchmark_program_node(const std::string& target) {
  return {.key = target + " benchmarks", .label = target, .kind = Kind::group};
}

inline bool is_benchmark_program(const Node& node) {
  return node.kind == Kind::group && node.key == benchmark_program_node(node.label).key;
}

}  // namespace assay::cmake
