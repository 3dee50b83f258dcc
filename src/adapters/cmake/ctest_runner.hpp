#pragma once

#include "adapters/cmake/ctest_entry.hpp"
#include "adapters/cmake/debugger.hpp"
#include "adapters/cmake/places.hpp"
#include "adapters/job.hpp"

namespace assay::cmake {

/// Runs a CTest test as one node, and judges it as CTest would.
class CTestRunner final : public Runner {
 public:
  CTestRunner(Host& host, const CTestEntry& entry, const Places& places,
              std::optional<NativeDebugger> debugger)
      : m_host(host), m_entry(entry), m_places(places), m_debugger(std::move(debugger)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& /*tests*/, bool /*everything*/) const override {
    return 1;
  }
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override;

 private:
  Host& m_host;
  const CTestEntry& m_entry;
  const Places& m_places;
  std::optional<NativeDebugger> m_debugger;
};

}  // namespace assay::cmake
