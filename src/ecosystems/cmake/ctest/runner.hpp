#pragma once

#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "interfaces/framework.hpp"

namespace assay::cmake {

/// Runs a command as one test, and judges it as CTest would.
class CTestRunner final : public Runner {
 public:
  CTestRunner(RunServices& services, const CTestEntry& entry, PathResolver paths)
      : m_services(services),
        m_properties(entry.properties),
        m_is_awaited(entry.is_awaited),
        m_paths(std::move(paths)) {}

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  /// One test alone is in every order.
  [[nodiscard]] Traits traits() const override {
    return {.failure_exit = Traits::FailureExit::unrelated, .can_shuffle = true};
  }
  void explain(const Node& node, TestResult& result) const override;

 private:
  RunServices& m_services;
  const Properties& m_properties;
  bool m_is_awaited;
  PathResolver m_paths;
};

}  // namespace assay::cmake
