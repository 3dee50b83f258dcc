// Turns selected tests into units of work, in the order that fixtures and DEPENDS ask for.
#pragma once

#include <cstddef>
#include <vector>

#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

/// A test that CTest's register covers.
struct RegisteredTest {
  const Node* node = nullptr;
  const NativeProgram* program = nullptr;
  const CTestEntry* entry = nullptr;
  /// Null for one that CTest's rules judge, in a process of its own.
  std::shared_ptr<Runner> runner;
};

/// In CTest's order.
using RegisteredTests = std::vector<RegisteredTest>;

/// Tests that run together, under one set of properties.
struct Unit {
  RegisteredTest how;
  Nodes tests;
  /// The units that must end first, by index. They form no cycle.
  std::vector<std::size_t> after;
  /// The tests that set up its fixtures. It does not run if one of them fails.
  Nodes set_up_by;
};

/// Adds the fixtures that the tests need, and splits long batches over `parallelism` processes.
std::vector<Unit> plan_units(const RegisteredTests& registered, const Nodes& selected,
                             int parallelism);

}  // namespace assay::cmake
