#pragma once

#include "interfaces/job.hpp"

namespace assay::cmake {

/// Takes one sample of each of a family's benchmarks from a Google Benchmark program. The nodes
/// that have a handle are the program's, and each gets a process.
class BenchmarkRunner final : public Runner {
 public:
  /// `lock` keeps the program from being built again meanwhile.
  BenchmarkRunner(RunServices& services, Command command, Lease lock)
      : m_services(services), m_command(std::move(command)), m_lock(std::move(lock)) {}

  Task<Ending> run(const Batch& batch, Attempt& attempt) override;

 private:
  /// Nothing if the process has not ended in good order.
  Task<std::optional<TestResult>> measure(const Node& benchmark, Attempt& attempt, Ending& ending);

  RunServices& m_services;
  Command m_command;
  Lease m_lock;
};

}  // namespace assay::cmake
