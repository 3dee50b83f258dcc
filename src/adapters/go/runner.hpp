#pragma once

#include "adapters/go/delve.hpp"
#include "adapters/go/explainer.hpp"
#include "adapters/go/tracer.hpp"
#include "adapters/runner.hpp"

namespace assay::go {

/// Runs a package's test binary directly.
class BinaryRunner final : public Runner {
 public:
  /// `command` starts the binary with the user's own flags. See Relay for `functions`.
  BinaryRunner(const Node& package, const Nodes& functions, Command command,
               const Explainer& explainer, Tracer& tracer, std::optional<Delve> delve)
      : m_package(package),
        m_functions(functions),
        m_command(std::move(command)),
        m_explainer(explainer),
        m_tracer(tracer),
        m_delve(std::move(delve)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override {
    m_explainer.explain(node, result);
  }

 private:
  [[nodiscard]] Command command_for(const Batch& batch) const;

  const Node& m_package;
  const Nodes& m_functions;
  Command m_command;
  const Explainer& m_explainer;
  Tracer& m_tracer;
  std::optional<Delve> m_delve;
};

}  // namespace assay::go
