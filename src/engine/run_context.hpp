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
  RunContext(Workspace& workspace, Owner& owner, const Selection& selection,
             const RunOptions& options, RunFolders& folders, RunObserver& observer);

  [[nodiscard]] const std::string& root() const override { return workspace.root(); }
  [[nodiscard]] const Environment& environment() const override { return workspace.environment(); }
  FileIndex& files() override { return workspace.files(); }
  [[nodiscard]] int parallelism() const override;
  [[nodiscard]] const RunOptions& run_options() const override { return m_resolved; }
  [[nodiscard]] bool is_stopping() const override { return supervisor.is_stopping(); }
  std::string scratch_path(std::string_view name) override { return folders.scratch_path(name); }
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
  Supervisor supervisor;
  Scheduler test_slots;
  Summary summary;
  std::optional<GitChanges> git_changes;

 private:
  Task<Result<Exit>> supervise(const Command& command, OutputSinks sinks, Duration limit);

  RunOptions m_resolved;
  Scheduler m_build_slots;
  InputProbe m_probe;
};

}  // namespace assay
