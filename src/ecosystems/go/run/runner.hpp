#pragma once

#include "ecosystems/go/coverage/tracer.hpp"
#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/run/event_translator.hpp"
#include "interfaces/framework.hpp"

namespace assay::go {

/// Runs a package's test binary directly.
class BinaryRunner final : public Runner {
 public:
  /// See `names_in` for `functions`.
  BinaryRunner(const Node& package, Nodes functions, const FailureParser& failure_parser,
               Tracer& tracer)
      : m_package(package),
        m_functions(std::move(functions)),
        m_failure_parser(failure_parser),
        m_tracer(tracer) {}

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] Traits traits() const override {
    return {.can_dump_stacks = true, .can_shuffle = true};
  }
  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  [[nodiscard]] std::optional<std::vector<TestName>> names(const Batch& batch) const override {
    return names_in(m_functions, batch);
  }
  void explain(const Node& node, TestResult& result) const override {
    m_failure_parser.explain(node, result);
  }

 private:
  [[nodiscard]] Command command_for(const Batch& batch) const;

  const Node& m_package;
  Nodes m_functions;
  const FailureParser& m_failure_parser;
  Tracer& m_tracer;
};

}  // namespace assay::go
