// One project in one run: the parts that the pipeline works with, and what must last until its end.
// Build systems and frameworks see only its `ProjectContext`.
#pragma once

#include <deque>
#include <unordered_set>

#include "engine/run/due_tests.hpp"
#include "engine/run/fork_pool.hpp"

namespace assay {

class ProjectJob;

/// The selected benchmarks of one function, which run once all projects are built.
struct DeferredBenchmark {
  ProjectJob* job = nullptr;
  const Node* function = nullptr;
  TestUnit unit;
};

struct DeferredFuzzTarget {
  std::shared_ptr<Fuzzer> fuzzer;
  const Node* target = nullptr;
};

class ProjectJob final : public ProjectContext {
 public:
  ProjectJob(RunContext& context, LoadedProject& loaded, std::optional<AffectedTests> affected);

  [[nodiscard]] bool runs_whole() const override { return m_due.takes_all(); }
  [[nodiscard]] std::optional<Nodes> narrowed_to() const override { return m_due.narrowed_to(); }
  [[nodiscard]] std::string state_folder() const override;
  [[nodiscard]] std::string cache_folder() const override;
  [[nodiscard]] Nodes named() const override { return m_due.named(); }
  /// One of the files in its own folder has changed since its last build.
  void note_edit() { m_is_edited = true; }
  [[nodiscard]] Risk risk_of(const Nodes& tests) const;
  Lease show(std::string_view step) override;
  /// It gives each message once.
  void warn(std::string_view message) override;
  void offer(const SuggestedFix& fix) override;
  Task<Lease> observe() override { return m_recorder.observe(); }
  Task<> observe_late_build() override;
  Task<> take_late_build() override;
  void record(ProcessTrace trace) override {
    trace.is_per_test = trace.is_per_test && records_per_test();
    m_recorder.take(std::move(trace));
  }

  [[nodiscard]] const Ecosystem& ecosystem() const { return *m_loaded.ecosystem; }
  RunContext& context() { return m_context; }
  [[nodiscard]] Tree& tree() const { return *m_loaded.tree; }
  DueTests& due() { return m_due; }
  ResultPublisher& results() { return m_results; }
  DependencyRecorder& recorder() { return m_recorder; }
  ForkPool& processes() { return m_processes; }

  /// An empty record if there is none.
  Task<BuildRecord> last_build();
  /// See `DueTests::is_needed`. A job that is not needed ends with no result.
  Task<bool> is_needed(const InputRecord& inputs);
  [[nodiscard]] bool is_spared() const { return !m_is_needed; }
  /// Names the build that the coming results belong to, and remembers it if it is new.
  void use_build(const Built& built);

  /// Keeps a unit of benchmarks or fuzz targets for their stage, with all that it refers to.
  void defer(const TestUnit& unit, Lease programs);
  [[nodiscard]] const std::vector<DeferredBenchmark>& benchmarks() const { return m_benchmarks; }
  [[nodiscard]] const std::vector<DeferredFuzzTarget>& fuzz_targets() const {
    return m_fuzz_targets;
  }

  /// Keeps what a test left running until the job ends.
  void keep_services(const Node& test, std::shared_ptr<Process> process);
  void warn_of_strays(const Node& owner, const Strings& strays);
  /// Says, once, that a process has ended without giving its coverage.
  void note_lost_coverage();
  /// Tells the observer once for each group.
  void record_editor(const Node& group, const EditorVersion& host);

  /// Ends kept services, and errs the selected tests that still have no result.
  Task<> finish();
  /// Marks the tests whose verdict has turned though nothing has changed. It blocks.
  void note_flips();

 private:
  struct LateBuild {
    std::function<Task<BuildRecord>()> record;
    std::optional<BuildAccess> earlier;
    RunAccess::Spans spans;
    Lease observed;
  };

  [[nodiscard]] bool is_observing_late_build() const {
    return m_late_build.observed.use_count() > 0;
  }

  RunContext& m_context;
  LoadedProject& m_loaded;
  DependencyRecorder m_recorder;
  ResultPublisher m_results;
  DueTests m_due;
  ForkPool m_processes{m_context.supervisor, m_context.parallelism()};
  std::optional<Hash> m_stored_build;
  LateBuild m_late_build;
  bool m_is_needed = true;
  Lease m_programs;
  std::vector<DeferredBenchmark> m_benchmarks;
  std::vector<DeferredFuzzTarget> m_fuzz_targets;
  std::vector<std::pair<const Node*, std::shared_ptr<Process>>> m_services;
  std::unordered_set<const Node*> m_hosted;
  std::set<std::string> m_warnings;
  bool m_is_edited = false;
};

using Jobs = std::deque<ProjectJob>;

}  // namespace assay
