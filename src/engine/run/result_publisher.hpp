// A run's only way from a result to the tree, the store, the summary and the observer.
//
// Many things can have a word on one test: its runner, a failed build, a cancellation, the sweep at
// the end. Each simply publishes, and the first wins. That is what gives a test exactly one
// verdict.
#pragma once

#include <optional>
#include <vector>

#include "engine/record/dependency_recorder.hpp"
#include "engine/run/run_context.hpp"
#include "engine/workspace/failure_places.hpp"
#include "model/run/result_counts.hpp"

namespace assay {

class ResultPublisher {
 public:
  /// `settings` is the digest of those that its tests run with.
  ResultPublisher(RunContext& context, Tree& tree, DependencyRecorder& recorder, Hash settings)
      : m_context(context), m_tree(tree), m_recorder(recorder), m_settings(settings) {}

  /// Names the build that the coming results belong to, by the digest of its inputs.
  void use_inputs(Hash inputs);
  [[nodiscard]] Hash inputs() const { return m_inputs; }

  /// A node's children must be published before it, for the summary to count leaves.
  void publish(const Node& node, TestResult result);
  /// Its subtests get the same result, before it.
  void publish_with_known_children(const Node& test, const TestResult& result);
  /// The tests keep their last results in the store, and the project holds this one for them.
  void publish_through_project(const Nodes& tests, const TestResult& result);
  [[nodiscard]] std::optional<Verdict> verdict_of(const Node& test) const {
    return m_counts.verdict_of(test);
  }

  /// For a node that the selection may not have meant. It is published only if nothing else ran;
  /// otherwise the user gets the `warning`, if there is one.
  void defer_error(const Node& node, TestResult result, std::string warning = "");
  void settle_deferred_errors(bool has_any_run);

  /// A group's own error is out of date once something in it has a newer result.
  void clear_earlier_errors(const Node* group);
  void save_tree();
  /// The tests that now pass where they failed, or the reverse, on the same build. Each comes with
  /// its earlier result.
  [[nodiscard]] const std::vector<std::pair<const Node*, LastResult>>& flips() const {
    return m_flips;
  }

 private:
  struct DeferredError {
    const Node* node;
    TestResult result;
    std::string warning;
  };

  void emit_result(const Node& node, TestResult result, bool is_lasting);
  [[nodiscard]] bool would_hide_a_fault(const Node& node, const TestResult& result) const;
  void remember(const Node& node, const TestResult& result);

  RunContext& m_context;
  Tree& m_tree;
  DependencyRecorder& m_recorder;
  ResultCounts m_counts;
  Hash m_settings;
  Hash m_inputs = k_no_hash;
  /// See `TestResult::inputs`.
  Hash m_portable_inputs = k_no_hash;
  std::vector<std::pair<const Node*, LastResult>> m_flips;
  FailurePlaces m_places{m_context.workspace.root()};
  std::vector<DeferredError> m_deferred_errors;
};

}  // namespace assay
