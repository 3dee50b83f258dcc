// Turns selected tests into units of work, in the order that CTest would take.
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
  /// See `TestUnit::rank`.
  std::size_t rank = 0;
};

struct Pace {
  int jobs = 1;
  /// A program's discovered cases run in batches, where CTest has a process for each.
  bool shares_processes = false;
};

/// Gives a unit for each of CTest's entries, with those of the fixtures that the tests need.
/// It is an error if they wait for each other.
Result<std::vector<Unit>> plan_units(const RegisteredTests& registered, const Nodes& selected,
                                     Pace pace);

}  // namespace assay::cmake
