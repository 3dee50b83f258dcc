#pragma once

#include "ecosystems/go/coverage/tracer.hpp"
#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/run/event_translator.hpp"
#include "interfaces/framework.hpp"

namespace assay::go {

/// Runs a package's suites through the project's own gotest.
class GotestRunner final : public Runner {
 public:
  /// `functions` are those of all the package's suites.
  GotestRunner(const Node& package, Nodes functions, const NameFilter& filter,
               const FailureParser& failure_parser, Tracer& tracer)
      : m_package(package),
        m_functions(std::move(functions)),
        m_filter(filter),
        m_failure_parser(failure_parser),
        m_tracer(tracer) {}

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  [[nodiscard]] std::optional<std::vector<TestName>> names(const Batch& batch) const override {
    return names_in(m_functions, batch);
  }
  void explain(const Node& node, TestResult& result) const override {
    m_failure_parser.explain(node, result);
  }

 private:
  const Node& m_package;
  Nodes m_functions;
  const NameFilter& m_filter;
  const FailureParser& m_failure_parser;
  Tracer& m_tracer;
};

}  // namespace assay::go
