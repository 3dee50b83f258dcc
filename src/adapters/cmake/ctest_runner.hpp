#pragma once

#include "adapters/cmake/ctest_entry.hpp"
#include "adapters/cmake/places.hpp"
#include "adapters/runner.hpp"

namespace assay::cmake {

/// Runs a CTest test as one node, and judges it as CTest would.
class CTestRunner final : public Runner {
 public:
  CTestRunner(const CTestEntry& entry, const Environment& environment, const Places& places)
      : m_entry(entry), m_environment(environment), m_places(places) {}

  [[nodiscard]] std::size_t capacity(const Nodes& /*tests*/, bool /*everything*/) const override {
    return 1;
  }
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override;

 private:
  const CTestEntry& m_entry;
  const Environment& m_environment;
  const Places& m_places;
};

}  // namespace assay::cmake
