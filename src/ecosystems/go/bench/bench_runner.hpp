#pragma once

#include "ecosystems/go/failure_parser.hpp"
#include "interfaces/framework.hpp"
#include "model/bench/measurement.hpp"

namespace assay::go {

/// What the benchmarks of one package share.
struct BenchSetup {
  RunServices& services;
  FailureParser failure_parser;
  /// The go command, with no arguments.
  Command go;
  std::string toolchain;

  [[nodiscard]] TestResult passed(const Node& function, std::string name, Sample sample) const;
};

/// Takes one sample of a function's benchmarks from a package's test binary.
class BenchRunner final : public Runner {
 public:
  explicit BenchRunner(BenchSetup setup) : m_setup(std::move(setup)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] Traits traits() const override { return {.can_dump_stacks = true}; }
  void explain(const Node& node, TestResult& result) const override {
    m_setup.failure_parser.explain(node, result);
  }

 private:
  [[nodiscard]] Command command_for(const Batch& batch) const;

  BenchSetup m_setup;
};

/// The same, through the project's own gotest.
class GotestBenchRunner final : public Runner {
 public:
  explicit GotestBenchRunner(BenchSetup setup) : m_setup(std::move(setup)) {}

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] Traits traits() const override {
    return {.failure_exit = Traits::FailureExit::unrelated};
  }

 private:
  BenchSetup m_setup;
};

}  // namespace assay::go
