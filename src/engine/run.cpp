#include "engine/run.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "engine/project_job.hpp"

namespace assay {
namespace {

using Jobs = std::deque<ProjectJob>;

/// Whether a project must be built, given what the selection matches before discovery.
bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks) {
  const bool is_selected_whole =
      !picks.nodes.empty() && picks.nodes.front().node == &loaded.tree->root();
  return is_selected_whole || !runnable(picks.nodes).empty() ||
         (!loaded.adapter->scan_is_complete() && !selection.failed);
}

Task<> run_adapter(RunContext& context, const Adapter& adapter, Jobs& all_jobs) {
  std::vector<ProjectJob*> jobs;
  for (ProjectJob& job : all_jobs) {
    if (&job.adapter() == &adapter) {
      jobs.push_back(&job);
    }
  }
  if (jobs.empty()) {
    co_return;
  }
  if (const auto tools = adapter.tools(context.environment())) {
    std::vector<Job*> lent(jobs.begin(), jobs.end());
    co_await adapter.run(context, std::move(lent));
  } else {
    for (ProjectJob* job : jobs) {
      job->fail(job->root(), TestResult::errored(Reason::build, tools.error().message));
    }
  }
  for (ProjectJob* job : jobs) {
    co_await job->finish();
  }
}

Task<> run_jobs(RunContext& context, Jobs& jobs, Cancellation& cancellation) {
  const Ticker ticker(std::chrono::milliseconds(100), [&] { context.observer.on_tick(); });
  const Cancellation::Watch watch(cancellation,
                                  [&] { context.supervisor.stop(Supervisor::Stop::all); });
  TaskGroup adapters;
  for (const auto& adapter : all_adapters()) {
    adapters.start(run_adapter(context, *adapter, jobs));
  }
  co_await adapters.join();
}

/// An error if every project that takes part lacks a tool.
Result<> check_tools(const std::vector<LoadedProject*>& projects, const Environment& environment) {
  std::set<const Adapter*> checked;
  Strings problems;
  for (const LoadedProject* project : projects) {
    if (checked.insert(project->adapter).second) {
      const auto tools = project->adapter->tools(environment);
      if (tools) {
        return {};
      }
      problems.push_back(tools.error().message);
    }
  }
  return problems.empty() ? Result<>() : fail("{}", join(problems, "\n"));
}

/// An error if nothing has run because projects were refused.
Result<> settle_refusals(RunContext& context, Jobs& jobs) {
  Strings reasons;
  for (const ProjectJob& job : jobs) {
    std::ranges::copy_if(job.refusals(), std::back_inserter(reasons), [&](const std::string& why) {
      return std::ranges::count(reasons, why) == 0;
    });
  }
  if (!reasons.empty() && context.summary.total() == 0) {
    return fail("{}", join(reasons, "\n"));
  }
  std::ranges::for_each(jobs, &ProjectJob::publish_refusals);
  return {};
}

}  // namespace

Task<Result<RunOutcome>> run_tests(Owner& owner, const RunRequest& request) {
  const auto& [workspace, projects, selection, options, observer, cancellation] = request;
  const auto start = Clock::now();
  std::set<std::size_t> matched;
  std::vector<LoadedProject*> taking_part;
  for (LoadedProject& loaded : projects) {
    const Picks picks = select(selection, *loaded.tree, loaded.project.name);
    const bool is_in = takes_part(loaded, selection, picks);
    if (is_in) {
      taking_part.push_back(&loaded);
    }
    // What a job's selectors match is only known after its discovery.
    if (!is_in || selection.failed) {
      matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
    }
  }
  if (auto usable = check_tools(taking_part, workspace.environment()); !usable) {
    co_return fail(usable.error());
  }

  RunOutcome outcome;
  if (!taking_part.empty()) {
    const auto folders = RunFolders::make(workspace.state_folder(), workspace.environment());
    if (!folders) {
      co_return fail(folders.error());
    }
    RunContext context(workspace, owner, options, **folders, observer);
    Jobs jobs;
    for (LoadedProject* loaded : taking_part) {
      jobs.emplace_back(context, *loaded, selection);
    }
    co_await run_jobs(context, jobs, cancellation);
    if (auto settled = settle_refusals(context, jobs); !settled) {
      co_return fail(settled.error());
    }
    const bool nothing_ran = context.summary.total() == 0;
    for (ProjectJob& job : jobs) {
      if (nothing_ran) {
        job.publish_excused();
      }
      matched.insert(job.picks().matched_selectors.begin(), job.picks().matched_selectors.end());
      outcome.absence = outcome.absence.empty() ? job.absence() : outcome.absence;
    }
    outcome.summary = context.summary;
    outcome.interrupted = context.supervisor.is_stopping(true);
  }
  outcome.unmatched = selection.unmatched(matched);
  Strings warnings;
  co_await offload([&] { warnings = request.workspace.settle(); });
  for (const std::string& warning : warnings) {
    observer.on_warning(warning);
  }
  outcome.summary.duration = Clock::now() - start;
  observer.on_summary(outcome.summary);
  co_return outcome;
}

}  // namespace assay
