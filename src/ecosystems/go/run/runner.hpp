#pragma once

#include "ecosystems/go/coverage/tracer.hpp"
#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/project/test_binary.hpp"
#include "ecosystems/go/run/event_translator.hpp"
#include "interfaces/framework.hpp"

namespace assay::go {

/// Runs a package's test binary directly.
class BinaryRunner final : public Runner {
 public:
  struct Parts {
    const Node& package;
    const TestBinary& binary;
    const NameFilter& filter;
    const FailureParser& failure_parser;
    Tracer& tracer;
    /// For a process. Zero is no limit.
    Duration timeout{};
    /// The limit of each test, if it is shorter and `t.Deadline()` is to tell it.
    Duration deadline{};
  };

  /// See `names_in` for `functions`.
  BinaryRunner(Parts parts, Nodes functions) : m_parts(parts), m_functions(std::move(functions)) {}

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] Traits traits() const override {
    return {.can_dump_stacks = true, .can_shuffle = true};
  }
  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  [[nodiscard]] std::optional<std::vector<TestName>> names(const Batch& batch) const override {
    return names_in(m_functions, batch);
  }
  void explain(const Node& node, TestResult& result) const override {
    m_parts.failure_parser.explain(node, result);
  }
  [[nodiscard]] Command command_for(const Batch& batch, Duration timeout,
                                    const Strings& left_out = {}) const;

 private:
  [[nodiscard]] std::string selection_of(const Batch& batch) const;

  Parts m_parts;
  Nodes m_functions;
};

}  // namespace assay::go
