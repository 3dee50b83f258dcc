#include "engine/run/jobs.hpp"

namespace assay {
namespace {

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
    std::vector<ProjectContext*> lent(jobs.begin(), jobs.end());
    co_await adapter.run(context, std::move(lent));
  } else {
    for (ProjectJob* job : jobs) {
      job->fail(job->root(), TestResult::errored(Reason::build, tools.error().message));
    }
  }
  if (is_staged(context.purpose())) {
    co_return;
  }
  TaskGroup endings;
  for (ProjectJob* job : jobs) {
    endings.start(job->finish());
  }
  co_await endings.join();
}

}  // namespace

Task<> run_jobs(RunContext& context, Jobs& jobs) {
  TaskGroup adapters;
  for (const auto& adapter : all_adapters()) {
    adapters.start(run_adapter(context, *adapter, jobs));
  }
  co_await adapters.join();
}

Task<> finish_jobs(Jobs& jobs) {
  for (ProjectJob& job : jobs) {
    co_await job.finish();
  }
}

}  // namespace assay
