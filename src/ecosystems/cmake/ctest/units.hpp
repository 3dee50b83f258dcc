// Turns selected tests into units of work, in the order that fixtures and DEPENDS ask for.
#pragma once

#include <cstddef>
#include <vector>

#include "ecosystems/cmake/ctest/catalog.hpp"

namespace assay::cmake {

/// Tests that run together, under one set of properties.
struct Unit {
  CatalogTest how;
  Nodes tests;
  /// The units that must end first, by index. They form no cycle.
  std::vector<std::size_t> after;
  /// The tests that set up its fixtures. It does not run if one of them fails.
  Nodes set_up_by;
};

/// Adds the fixtures that the tests need, and splits long batches over `parallelism` processes.
std::vector<Unit> plan_units(const Catalog& catalog, const Nodes& selected, int parallelism);

}  // namespace assay::cmake
