#pragma once

#include "ecosystems/go/coverage/tracer.hpp"
#include "ecosystems/go/delve.hpp"
#include "ecosystems/go/run/failure_parser.hpp"
#include "interfaces/runner.hpp"

namespace assay::go {

/// Runs a package's test binary directly.
class BinaryRunner final : public Runner {
 public:
  /// `command` starts the binary with the user's own flags. See Relay for `functions`.
  BinaryRunner(const Node& package, const Nodes& functions, Command command,
               const FailureParser& failure_parser, Tracer& tracer, std::optional<Delve> delve)
      : m_package(package),
        m_functions(functions),
        m_command(std::move(command)),
        m_failure_parser(failure_parser),
        m_tracer(tracer),
        m_delve(std::move(delve)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override {
    m_failure_parser.explain(node, result);
  }

 private:
  [[nodiscard]] Command command_for(const Batch& batch) const;

  const Node& m_package;
  const Nodes& m_functions;
  Command m_command;
  const FailureParser& m_failure_parser;
  Tracer& m_tracer;
  std::optional<Delve> m_delve;
};

}  // namespace assay::go
