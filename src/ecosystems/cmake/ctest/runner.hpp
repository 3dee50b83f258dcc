#pragma once

#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/debugger.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "interfaces/job.hpp"

namespace assay::cmake {

/// Runs a CTest test as one node, and judges it as CTest would.
class CTestRunner final : public Runner {
 public:
  CTestRunner(RunServices& services, const CTestEntry& entry, const PathResolver& places,
              std::optional<NativeDebugger> debugger)
      : m_services(services), m_entry(entry), m_places(places), m_debugger(std::move(debugger)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& /*tests*/, bool /*everything*/) const override {
    return 1;
  }
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override;

 private:
  RunServices& m_services;
  const CTestEntry& m_entry;
  const PathResolver& m_places;
  std::optional<NativeDebugger> m_debugger;
};

}  // namespace assay::cmake
