#pragma once

#include "adapters/job.hpp"
#include "engine/git_changes.hpp"
#include "engine/input_probe.hpp"
#include "engine/run_folders.hpp"
#include "engine/scheduler.hpp"
#include "engine/sessions.hpp"
#include "engine/supervisor.hpp"
#include "engine/workspace.hpp"
#include "model/events.hpp"
#include "model/run_options.hpp"

namespace assay {

/// What the jobs of one run share. Adapters see it as their Host.
class RunContext final : public Host {
 public:
  RunContext(Workspace& workspace, InputProbe& probe, Owner& owner, const Selection& selection,
             const RunOptions& options, RunFolders& folders, RunObserver& observer);
  /// For another revision of the workspace of `run`, which it stops with.
  RunContext(Workspace& revision, InputProbe& probe, RunContext& run, const Selection& selection,
             RunFolders& folders, RunObserver& observer);

  [[nodiscard]] const std::string& root() const override { return workspace.root(); }
  [[nodiscard]] const std::string& users_root() const override { return m_users_root; }
  [[nodiscard]] Purpose purpose() const override { return selection.purpose; }
  [[nodiscard]] const Environment& environment() const override { return workspace.environment(); }
  FileIndex& files() override { return workspace.files(); }
  [[nodiscard]] int parallelism() const override;
  [[nodiscard]] const RunOptions& run_options() const override { return m_resolved; }
  [[nodiscard]] bool is_stopping() const override { return supervisor.is_stopping(); }
  std::string scratch_path(std::string_view name) override { return folders.scratch_path(name); }
  [[nodiscard]] std::string profile_path(const Node& benchmark) const override {
    return folders.profile_path(benchmark.id, options.bench.profile);
  }
  Task<Result<Exit>> run_tool(const Command& command, OutputSinks sinks) override;
  Task<Captured> capture(const Command& command, Duration limit) override;
  Task<Captured> recall(std::string query, Hash inputs,
                        std::function<Task<Captured>()> ask) override;
  Task<Result<>> consult(Sessions::Recipe recipe, Duration limit,
                         std::function<Task<Result<>>(Session&)> ask) override;
  Task<Lease> build_slot() override;
  Task<Lease> lock(std::string folder) override;
  Task<bool> is_current(const InputRecord& record) override;
  Task<InputRecord> fingerprint(std::vector<Input> inputs, WallTime since,
                                const InputRecord& earlier) override;
  Task<> recheck(InputRecord& record) override;
  [[nodiscard]] bool selects_whole(const std::string& folder) const override;

  /// Benchmarks need the machine to themselves. These wait for the runs of the workspace, in any
  /// process, that are in the way, and hold until this one ends.
  Task<> keep_benchmarks_out();
  Task<> keep_others_out();

  /// Asks git, if the run is to go by that.
  Task<Result<>> read_changes();

  [[nodiscard]] int retries() const;
  /// The limit for each test of a plan. Zero is no limit.
  [[nodiscard]] Duration timeout_for(const Plan& plan) const;

  Workspace& workspace;
  Owner& owner;
  const Selection& selection;
  const RunOptions& options;
  RunFolders& folders;
  RunObserver& observer;
  std::shared_ptr<Supervisor> shared_supervisor;
  Supervisor& supervisor = *shared_supervisor;
  Scheduler test_slots;
  Summary summary;
  std::optional<GitChanges> git_changes;

 private:
  RunContext(Workspace& workspace, InputProbe& probe, Owner& owner, const Selection& selection,
             const RunOptions& options, RunFolders& folders, RunObserver& observer,
             const RunContext* parent);
  /// `notice` is for when it has to wait.
  Task<Lease> await_lock(std::string folder, Sharing sharing, std::string_view notice);
  Task<Result<Exit>> supervise(const Command& command, OutputSinks sinks, Duration limit);

  const std::string& m_users_root;
  Lease m_presence;
  RunOptions m_resolved;
  Scheduler m_build_slots;
  InputProbe& m_probe;
};

}  // namespace assay
