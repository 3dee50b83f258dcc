#pragma once

#include "adapters/go/explainer.hpp"
#include "adapters/runner.hpp"

namespace assay::go {

/// Runs a package's suites through the project's own gotest.
class GotestRunner final : public Runner {
 public:
  /// `command` names the package and has the user's flags. `suites` are all of the package's.
  GotestRunner(const Node& package, const Nodes& suites, Command command,
               const Explainer& explainer);

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override {
    m_explainer.explain(node, result);
  }

 private:
  const Node& m_package;
  Nodes m_functions;
  Command m_command;
  const Explainer& m_explainer;
};

}  // namespace assay::go
