#include "engine/run/pipeline.hpp"
#include "base/fs/paths.hpp"

#include <algorithm>
#include <map>

#include "engine/record/build_access.hpp"
#include "engine/run/built_project.hpp"

namespace assay {
namespace {

using JobList = std::vector<ProjectJob*>;

/// The likeliest to fail come first, and then the longest.
void sort_by_urgency(JobList& jobs) {
  std::map<const ProjectJob*, std::pair<Risk, Duration>> keys;
  for (const ProjectJob* job : jobs) {
    const auto& tests = job->root().children;
    keys[job] = {job->risk_of({&job->root()}), -expected_duration({tests.begin(), tests.end()})};
  }
  std::ranges::stable_sort(jobs, {}, [&](const ProjectJob* job) { return keys.at(job); });
}

/// Projects that are built together.
class GroupRun {
 public:
  explicit GroupRun(Builder& builder) : m_builder(builder) {}

  Task<> run(JobList jobs) {
    for (ProjectJob* job : jobs) {
      co_await reuse_or_order(*job);
    }
    put_likely_failures_first();
    for (auto& [job, building] : m_building) {
      building.observed = co_await job->context().access.observe_build(building.spans);
    }
    co_await m_builder.build(std::move(m_orders));
    for (auto& [job, building] : m_building) {
      building.observed.reset();
    }
    co_await m_projects.join();
  }

 private:
  struct Building {
    std::optional<BuildAccess> earlier;
    RunAccess::Spans spans;
    Lease observed;
  };

  /// The one rule for "is the build current?": its recipe is the same, every input is known and as
  /// it was, and if it can read anything, so is the rest of the repository.
  static bool is_current(const BuildKey& key, BuildOrder& order, FileSurvey& survey) {
    BuildRecord& last = order.last;
    if (key.recipe == k_no_hash || key.recipe != last.recipe) {
      return false;
    }
    const bool has_same_inputs =
        key.inputs ? last.inputs.is_known() && last.inputs.digest() == order.inputs.digest()
                   : survey.hasher().confirm(last.inputs);
    return has_same_inputs &&
           (!last.access || assay::is_current(*last.access, last.inputs, survey));
  }

  static bool has_own_edit(const BuildOrder& order, InputHasher& hasher) {
    return std::ranges::any_of(order.last.inputs.inputs, [&](const HashedInput& each) {
      return !is_absolute(each.input.path) &&
             is_within(each.input.path, order.context->project().name.folder) &&
             !hasher.is_current(each);
    });
  }

  void put_likely_failures_first() {
    std::map<const ProjectContext*, Risk> risks;
    for (const auto& [job, building] : m_building) {
      risks[job] = job->risk_of({&job->root()});
    }
    std::ranges::stable_sort(m_orders, {},
                             [&](const BuildOrder& order) { return risks.at(order.context); });
  }

  Task<> reuse_or_order(ProjectJob& job) {
    BuildOrder order{.context = &job,
                     .is_needed = std::bind_front(&ProjectJob::is_needed, &job),
                     .deliver = std::bind_front(&GroupRun::take_built, this, std::ref(job))};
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
    bool is_reusable = false;
    co_await offload([&] {
      is_reusable = is_current(*key, order, job.context().survey);
      if (!is_reusable && has_own_edit(order, job.context().survey.hasher())) {
        job.note_edit();
      }
    });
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
      m_projects.start(start(job, std::move(*built)));
    } else {
      m_building[&job].earlier = order.last.access;
      m_orders.push_back(std::move(order));
    }
  }

  void take_built(ProjectJob& job, Built built) {
    Building& building = m_building.at(&job);
    building.observed.reset();
    m_projects.start(record_and_start(job, std::move(built), building));
  }

  static Task<> record_and_start(ProjectJob& job, Built built, const Building& building) {
    if (built.reads_anything) {
      co_await offload([&] {
        built.record.access =
            access_of_build(job.context().access, job.context().survey, building.spans,
                            *job.ecosystem().source_rules, built.record.inputs, building.earlier);
      });
    }
    co_await start(job, std::move(built));
  }

  static Task<> start(ProjectJob& job, Built built) {
    job.use_build(built);
    if (!job.is_spared()) {
      co_await job.due().take_build(built.record, built.builds_late);
      co_await run_built_project(job, std::move(built));
      job.context().observer.on_project_end(job.root());
    }
  }

  Builder& m_builder;
  std::vector<BuildOrder> m_orders;
  std::map<ProjectJob*, Building> m_building;
  TaskGroup m_projects;
};

Task<> run_group(const BuildSystem& system, JobList jobs) {
  sort_by_urgency(jobs);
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
  ecosystems.start(context.access.start());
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
