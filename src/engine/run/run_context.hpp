#pragma once

#include "engine/affected/git_changes.hpp"
#include "engine/record/run_access.hpp"
#include "engine/run/run_folders.hpp"
#include "engine/run/scheduler.hpp"
#include "engine/run/supervisor.hpp"
#include "engine/run/warm_state.hpp"
#include "engine/workspace/workspace.hpp"
#include "interfaces/services.hpp"
#include "model/run/run_observer.hpp"
#include "model/run/run_options.hpp"

namespace assay {

/// What the jobs of one run share. Build systems and frameworks see only its `RunServices`.
class RunContext final : public RunServices {
 public:
  RunContext(FileSurvey& survey, WarmState& warm_state, const Selection& selection,
             const RunOptions& options, RunFolders& folders, RunObserver& observer);
  /// For another revision of the workspace of `run`, which it stops with.
  RunContext(FileSurvey& revision, RunContext& run, const Selection& selection, RunFolders& folders,
             RunObserver& observer);

  [[nodiscard]] bool is_stopping() const override { return supervisor.is_stopping(); }
  std::string scratch_path(std::string_view name) override { return folders.scratch_path(name); }
  Task<Result<Exit>> run_tool(const Command& command, OutputSinks sinks) override;
  Task<Result<Exit>> run_until(const Command& command, OutputSinks sinks,
                               Cancellation& end) override;
  Task<Captured> capture(const Command& command, Duration limit) override;
  Task<Captured> cached_query(std::string query, Hash inputs,
                              std::function<Task<Captured>()> ask) override;
  Task<Result<>> query_session(SessionPool::Recipe recipe, Duration limit,
                               std::function<Task<Result<>>(Session&)> ask) override;
  Task<Lease> build_slot() override;
  Task<Lease> lock(std::string folder) override;
  Task<InputRecord> fingerprint(std::vector<Input> inputs, WallTime since,
                                const InputRecord& earlier) override;
  Task<> recheck(InputRecord& record) override;

  /// The result of a test that the run's early end has kept from running.
  [[nodiscard]] TestResult cancellation() const;

  /// Benchmarks need the machine to themselves. These wait for the runs of the workspace, in any
  /// process, that are in the way, and hold until this one ends.
  Task<> keep_benchmarks_out();
  Task<> keep_others_out();

  /// Asks git, if the run is to go by that.
  Task<Result<>> read_changes();

  /// A digest of the commit that is checked out, and of the variables that the user has set.
  Hash circumstances();

  [[nodiscard]] int retries_for(const TestUnit& unit) const;
  /// The limit for each test of a unit. Zero is no limit.
  [[nodiscard]] Duration timeout_for(const TestUnit& unit) const;

  FileSurvey& survey;
  Workspace& workspace;
  RunAccess access{survey};
  WarmState& warm_state;
  const Selection& selection;
  const RunOptions& options;
  RunFolders& folders;
  RunObserver& observer;
  std::shared_ptr<Supervisor> shared_supervisor;
  Supervisor& supervisor = *shared_supervisor;
  Scheduler test_slots;
  Summary summary;
  /// The flaky passes that are not in quarantine.
  std::size_t unexcused_flakes = 0;
  /// No round of a repeated run starts after this.
  std::optional<Clock::time_point> end_of_rounds;
  std::optional<GitChanges> git_changes;
  /// Those of which a focused test is selected.
  std::set<const Ecosystem*> focused;

 private:
  RunContext(FileSurvey& survey, WarmState& warm_state, const Selection& selection,
             const RunOptions& options, RunFolders& folders, RunObserver& observer,
             const RunContext* parent);
  /// `notice` is for when it has to wait.
  Task<Lease> await_lock(std::string folder, Sharing sharing, std::string_view notice);
  Task<Result<Exit>> supervise(const Command& command, OutputSinks sinks, Duration limit);

  Hash m_circumstances = k_no_hash;
  Lease m_presence;
  Scheduler m_build_slots;
};

}  // namespace assay
