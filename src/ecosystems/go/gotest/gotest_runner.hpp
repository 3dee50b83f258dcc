#pragma once

#include "ecosystems/go/run/failure_parser.hpp"
#include "interfaces/runner.hpp"

namespace assay::go {

/// Runs a package's suites through the project's own gotest.
class GotestRunner final : public Runner {
 public:
  /// `command` names the package and has the user's flags. `suites` are all of the package's.
  GotestRunner(const Node& package, const Nodes& suites, Command command,
               const FailureParser& failure_parser);

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override {
    m_failure_parser.explain(node, result);
  }

 private:
  const Node& m_package;
  Nodes m_functions;
  Command m_command;
  const FailureParser& m_failure_parser;
};

}  // namespace assay::go
