#include "engine/run/pipeline.hpp"

#include <algorithm>
#include <map>

#include "engine/run/built_project.hpp"

namespace assay {
namespace {

using JobList = std::vector<ProjectJob*>;

Duration expected_duration_of(const ProjectJob* job) {
  return expected_duration({job->root().children.begin(), job->root().children.end()});
}

/// Projects that are built together.
class GroupRun {
 public:
  explicit GroupRun(Builder& builder) : m_builder(builder) {}

  Task<> run(JobList jobs) {
    for (ProjectJob* job : jobs) {
      co_await reuse_or_order(*job);
    }
    co_await m_builder.build(std::move(m_orders));
    co_await m_projects.join();
  }

 private:
  /// The one rule for "is the build current?": its recipe is the same, and every input is known and
  /// as it was.
  static Task<bool> is_current(const BuildKey& key, const BuildOrder& order, RunContext& context) {
    const BuildRecord& last = order.last;
    if (key.recipe == k_no_hash || key.recipe != last.recipe) {
      co_return false;
    }
    if (key.inputs) {
      co_return last.inputs.is_known() && last.inputs.digest() == order.inputs.digest();
    }
    co_return co_await context.is_current(last.inputs);
  }

  Task<> reuse_or_order(ProjectJob& job) {
    BuildOrder order{.context = &job,
                     .is_needed = std::bind_front(&ProjectJob::is_needed, &job),
                     .deliver = std::bind_front(&GroupRun::start, this, std::ref(job))};
    order.last = co_await job.last_build();
    const Result<BuildKey> key = co_await m_builder.key(job, order.last);
    if (!key) {
      job.due().take_problem(job.root(), Refusal{key.error().message});
      co_return;
    }
    if (const auto& inputs = key->inputs) {
      order.inputs =
          co_await job.context().fingerprint(*inputs, WallTime::max(), order.last.inputs);
    }
    const bool is_reusable = co_await is_current(*key, order, job.context());
    if (is_reusable || key->inputs) {
      const bool is_needed = co_await job.is_needed(key->inputs ? order.inputs : order.last.inputs);
      if (!is_needed) {
        co_return;
      }
    }
    std::optional<Built> built;
    if (is_reusable) {
      // Fresh stamps spare the next run from reading files that were only touched.
      if (key->inputs) {
        order.last.inputs = order.inputs;
      }
      built = co_await m_builder.reuse(job, order.last);
    }
    if (built) {
      built->record = std::move(order.last);
      start(job, std::move(*built));
    } else {
      m_orders.push_back(std::move(order));
    }
  }

  void start(ProjectJob& job, Built built) {
    job.use_build(built.record);
    if (!job.is_spared()) {
      m_projects.start(run_built_project(job, std::move(built)));
    }
  }

  Builder& m_builder;
  std::vector<BuildOrder> m_orders;
  TaskGroup m_projects;
};

Task<> run_group(const BuildSystem& system, JobList jobs) {
  std::ranges::stable_sort(jobs, std::greater(), expected_duration_of);
  std::vector<ProjectContext*> contexts(jobs.begin(), jobs.end());
  const Result<std::unique_ptr<Builder>> builder = co_await system.builder(std::move(contexts));
  if (builder) {
    GroupRun group(**builder);
    co_await group.run(std::move(jobs));
    co_return;
  }
  for (ProjectJob* job : jobs) {
    job->due().take_problem(job->root(), Refusal{builder.error().message});
  }
}

Task<> run_ecosystem(RunContext& context, JobList jobs) {
  const BuildSystem& system = *jobs.front()->ecosystem().build_system;
  const Result<std::vector<Tool>> tools = system.tools(context.environment());
  std::map<std::string, JobList> groups;
  for (ProjectJob* job : jobs) {
    if (tools) {
      groups[system.group_of(*job)].push_back(job);
    } else {
      job->due().take_problem(job->root(),
                              TestResult::errored(Reason::build, tools.error().message));
    }
  }
  TaskGroup steps;
  for (auto& [name, group] : groups) {
    steps.start(run_group(system, std::move(group)));
  }
  co_await steps.join();
  if (is_staged(context.purpose())) {
    co_return;
  }
  for (ProjectJob* job : jobs) {
    steps.start(job->finish());
  }
  co_await steps.join();
}

}  // namespace

Task<> run_jobs(RunContext& context, Jobs& jobs) {
  std::map<const Ecosystem*, JobList> by_ecosystem;
  for (ProjectJob& job : jobs) {
    by_ecosystem[&job.ecosystem()].push_back(&job);
  }
  TaskGroup ecosystems;
  for (auto& [ecosystem, own] : by_ecosystem) {
    ecosystems.start(run_ecosystem(context, std::move(own)));
  }
  co_await ecosystems.join();
}

Task<> finish_jobs(Jobs& jobs) {
  for (ProjectJob& job : jobs) {
    co_await job.finish();
  }
}

}  // namespace assay
