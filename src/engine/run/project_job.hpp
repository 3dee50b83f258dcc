#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/affected/affected_tests.hpp"
#include "engine/affected/dependency_recorder.hpp"
#include "engine/run/run_context.hpp"
#include "engine/workspace/failure_places.hpp"
#include "interfaces/capabilities/fuzzing.hpp"
#include "model/run/result_counts.hpp"

namespace assay {

class ProjectJob;

using ResultSink = std::function<void(const Node&, TestResult)>;

/// The selected benchmarks of one function.
struct DeferredBenchmark {
  ProjectJob* job = nullptr;
  std::shared_ptr<Runner> runner;
  const Node* function = nullptr;
  Nodes benchmarks;
};

struct DeferredFuzzTarget {
  std::shared_ptr<Fuzzer> fuzzer;
  const Node* target = nullptr;
};

/// Whether a project must be built, given what the selection matches before discovery.
bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks);

/// One project in one run. Every result passes through `publish`, which lets each node have one.
class ProjectJob final : public ProjectContext {
 public:
  /// Under `--affected` it has an impact, or gets one from `is_needed`.
  ProjectJob(RunContext& context, LoadedProject& loaded,
             std::optional<AffectedTests> affected_tests);

  [[nodiscard]] const Project& project() const override { return m_loaded.project; }
  [[nodiscard]] const Settings& settings() const override { return m_settings; }
  [[nodiscard]] const Node& root() const override { return m_loaded.tree->root(); }
  [[nodiscard]] const Node* child(const Node& parent, const NodeInfo& report) const override;
  [[nodiscard]] std::string state_folder() const override;
  [[nodiscard]] std::string cache_folder() const override;
  [[nodiscard]] bool only_discovers() const override { return m_context.options.only_discover; }
  [[nodiscard]] bool records_coverage() const override { return m_recorder.records_coverage(); }
  Lease show(std::string_view step) override;
  void warn(std::string_view message) override { m_context.observer.on_warning(message); }
  void offer(const SuggestedFix& offer) override;
  Task<std::optional<BuildRecord>> last_build() override;
  void use_build(const BuildRecord& build) override;
  Task<bool> is_needed(const InputRecord& inputs) override;
  void use_products(const std::vector<std::pair<const Node*, Hash>>& products) override;
  void discovered(const std::vector<ListedNode>& tests) override;
  [[nodiscard]] Nodes preview() const override;
  Nodes selected(const std::function<std::string(const Node&)>& why_absent) override;
  [[nodiscard]] bool may_select(const Node& group) const override;
  [[nodiscard]] bool may_match_names() const override;
  void leave_out_the_rest() override;
  void refuse(const Node& scope, std::string why) override;
  void fail(const Node& scope, const TestResult& result) override;
  void report(const Node& test, TestResult result) override { publish(test, std::move(result)); }
  Task<> run(Runner& runner, const TestUnit& unit) override;
  void enlist(std::shared_ptr<Runner> runner, const Nodes& benchmarks) override;
  void enlist(std::shared_ptr<Fuzzer> fuzzer, const Node& fuzz_target) override {
    m_fuzz_targets.push_back({std::move(fuzzer), &fuzz_target});
  }
  void record(ProcessTrace trace) override { m_recorder.take(std::move(trace)); }
  [[nodiscard]] std::optional<Verdict> verdict_of(const Node& test) const override;

  [[nodiscard]] const Adapter& adapter() const { return *m_loaded.adapter; }
  RunContext& context() { return m_context; }
  [[nodiscard]] Tree& tree() const { return *m_loaded.tree; }
  /// The digest of its build's.
  [[nodiscard]] Hash inputs() const { return m_inputs; }
  [[nodiscard]] const std::vector<DeferredBenchmark>& benchmarks() const { return m_benchmarks; }
  [[nodiscard]] const std::vector<DeferredFuzzTarget>& fuzz_targets() const {
    return m_fuzz_targets;
  }
  /// With results that go to `sink` instead of being published.
  Task<> run(Runner& runner, const TestUnit& unit, const ResultSink& sink);
  /// What was selected in the groups that were listed, or else in the tree as it is now.
  const Picks& picks();
  /// As `selected`, for a group that a plan has just listed.
  Nodes selected_in(const Node& group);
  /// For a group that was never listed because the run ended early.
  void cancel(const Node& group);

  [[nodiscard]] Strings refusals() const;
  void publish_refusals();

  /// A node's children must be published before it, for the summary to count leaves.
  void publish(const Node& node, TestResult result);
  /// Whether a test is only a guess of the source's and of the selection's.
  [[nodiscard]] bool is_optional(const Node& test) const { return m_optional.contains(&test); }
  /// Removes tests, which then err only if nothing else ran.
  void withdraw(const Nodes& tests);
  /// Notes the error of a node that the selection may not have meant. It is published only if
  /// nothing else ran.
  void defer_error(const Node& node, TestResult result);
  void settle_deferred_errors(bool has_any_run);
  /// Why tests that the source suggests did not run; empty if all did.
  [[nodiscard]] const std::string& absence() const { return m_absence; }

  /// Whether it has spared selected tests, or left them to other shards.
  [[nodiscard]] bool has_left_any() const;
  [[nodiscard]] bool has_failed_to_build() const { return m_has_failed_to_build; }
  /// The ids of the tests that were due.
  [[nodiscard]] Strings concluded() const;
  [[nodiscard]] const Strings& measured() const { return m_recorder.measured(); }
  /// Says, once, that a process has ended without giving its coverage.
  void note_lost_coverage();

  /// Keeps what a test left running until the job ends.
  void keep_services(const Node& test, std::shared_ptr<Process> process);
  void warn_of_strays(const Node& owner, const Strings& strays);
  /// Tells the observer once for each group.
  void name_host(const Node& group, const EditorVersion& host);
  /// Ends kept services, and errs the selected tests that still have no result.
  Task<> finish();
  [[nodiscard]] TestResult cancellation() const;

 private:
  /// Those that fit the purpose, and fall to this shard.
  [[nodiscard]] std::vector<Pick> runnable(const std::vector<Pick>& picks) const;
  [[nodiscard]] bool is_in_share(const Node& test) const;
  [[nodiscard]] bool has_spared() const {
    return m_affected_tests && !m_affected_tests->spared.empty();
  }
  void explain(const Nodes& tests);
  void fail_spared(const TestResult& result);
  Picks pick_in(const Node& scope);
  Nodes take_due(const Picks& picks, const std::function<std::string(const Node&)>& why_absent);
  /// Makes all that is selected in a scope due, unless its selection has been resolved.
  void mark_due(const Node& scope);
  void publish_with_known_children(const Node& test, const TestResult& result);
  void clear_earlier_errors(const Node* group);
  void remember(const Node& node, const TestResult& result);
  void emit_result(const Node& node, TestResult result, bool is_lasting);
  void save_tree();

  RunContext& m_context;
  LoadedProject& m_loaded;
  Selection m_selection;
  Settings m_settings;
  bool m_reruns_failures;
  std::optional<Picks> m_picks;
  /// The scopes in which the selection has been resolved.
  std::unordered_set<const Node*> m_picked;
  /// The tests that must get a result.
  Nodes m_due;
  std::vector<std::pair<const Node*, std::string>> m_refusals;
  bool m_lists_as_it_goes = false;
  std::unordered_set<const Node*> m_optional;
  std::vector<std::pair<const Node*, TestResult>> m_deferred_errors;
  /// Warnings that stand for errors among those, if they are not published.
  Strings m_unsearched;
  std::string m_absence;
  std::unordered_set<const Node*> m_hosted;
  ResultCounts m_counts;
  std::vector<std::pair<const Node*, std::shared_ptr<Process>>> m_services;
  std::vector<DeferredBenchmark> m_benchmarks;
  std::vector<DeferredFuzzTarget> m_fuzz_targets;
  std::optional<Hash> m_stored_build;
  Hash m_inputs = k_no_hash;
  FailurePlaces m_places{m_context.workspace.root()};
  std::optional<AffectedTests> m_affected_tests;
  std::unordered_set<const Node*> m_explained;
  DependencyRecorder m_recorder;
  bool m_is_needed = true;
  bool m_has_failed_to_build = false;
  bool m_has_lost_coverage = false;
};

}  // namespace assay
