#include "adapters/smoke/project_run.hpp"

#include "adapters/smoke/finder.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "hosts/node/package.hpp"
#include "hosts/smoke/settings.hpp"
#include "hosts/smoke/smoker.hpp"

namespace assay::smoke {
namespace {

/// Each call has its own limit.
constexpr Duration k_session_limit = std::chrono::hours(24);

std::vector<Input> inputs_of(const Project& project, const HostProfile& profile, FileIndex& files) {
  const std::string& folder = project.name.folder;
  if (!profile.runs_in_realm()) {
    return node::inputs_of_package(files.absolute(folder));
  }
  Strings paths = bundles_of(project, profile, files);
  append(paths, {project.manifest, join_path(folder, "smoke.corpus.json"), "assay.toml"});
  if (is_absolute(profile.folder())) {
    paths.push_back(shorten_path(profile.folder(), files.root()));
  }
  std::vector<Input> inputs;
  std::ranges::transform(paths, std::back_inserter(inputs),
                         [](const std::string& path) { return Input{path}; });
  // A panel's page can make the manifest invalid.
  inputs.push_back({folder, Input::Shape::files_below, ".html !/node_modules/"});
  return inputs;
}

/// A hook's calls are one test.
TestResult result_of(const HookSummary& hook, const SmokeReport& report) {
  TestResult result{.verdict = Verdict::passed, .duration = hook.totals.duration};
  if (const SmokeRecord* first = hook.first_failure) {
    Strings lines;
    for (const SmokeRecords& cause : by_cause(hook.records)) {
      const SmokeRecord& each = *cause.front();
      lines.push_back(fmt::format("{} in {} of {}: {}\nreplay: {}", each.reason, cause.size(),
                                  count_of(hook.records.size(), "call"), each.message,
                                  report.replay_of(each)));
    }
    result.verdict = Verdict::failed;
    result.message = excerpt_of(join(lines, "\n"), k_max_message);
    result.location = first->location();
    result.stack = first->stack;
  } else if (hook.totals.passed == 0) {
    const bool is_for_failure = !report.is_active && report.totals().failed > 0;
    result.verdict = is_for_failure ? Verdict::errored : Verdict::skipped;
    result.reason = is_for_failure ? Reason::not_run : Reason::none;
    result.message = hook.records.front()->message;
  }
  return result;
}

class HookRun {
 public:
  HookRun(Host& host, Job& job) : m_host(host), m_job(job) {}

  Task<> run(const Subject& subject) {
    const Patron patron{.lend =
                            [this](std::shared_ptr<const SessionRecipe> recipe, Patron::Use use) {
                              return m_host.consult(std::move(recipe), k_session_limit,
                                                    std::move(use));
                            },
                        .is_stopping = [this] { return m_host.is_stopping(); },
                        .choose = std::bind_front(&HookRun::choose, this),
                        .log = [this](const std::string& hook,
                                      std::string_view lines) { m_logs[hook].append(lines); },
                        .warning = std::bind_front(&Job::warn, &m_job)};
    Result<SmokeReport> report = co_await run_smoke(subject, patron);
    if (!report) {
      m_job.refuse(m_job.root(), report.error().message);
    } else if (!m_host.is_stopping()) {
      report->command =
          fmt::format("assay smoke {} --profile {}", shell_word(m_job.project().name.folder),
                      shell_word(is_absolute(subject.profile.folder())
                                     ? shorten_path(subject.profile.folder(), m_host.root())
                                     : subject.profile.name()));
      publish(*report);
    }
  }

 private:
  /// A failed activation has not shown that the hooks of earlier runs are gone.
  Strings choose(Strings ids, bool are_all) {
    for (const Node* known : m_job.root().children) {
      if (!are_all && std::ranges::count(ids, known->key) == 0) {
        ids.push_back(known->key);
      }
    }
    std::vector<Listing> listings;
    listings.reserve(ids.size());
    for (const std::string& id : ids) {
      listings.push_back({{.key = id}});
    }
    m_job.discovered(listings);
    if (m_job.only_discovers()) {
      return {};
    }
    m_selected = m_job.selected([](const Node&) { return "its host has no such hook"; });
    for (const Node* hook :
         m_host.run_options().debugging ? std::exchange(m_selected, {}) : Nodes()) {
      m_job.report(
          *hook, {.verdict = Verdict::skipped, .message = "no debugger can attach to a smoke run"});
    }
    Strings chosen;
    std::ranges::transform(m_selected, std::back_inserter(chosen), &Node::key);
    return chosen;
  }

  void publish(const SmokeReport& report) {
    const std::vector<HookSummary> hooks = report.hooks();
    for (const Node* node : m_selected) {
      const auto hook = std::ranges::find(hooks, node->key, &HookSummary::id);
      TestResult result =
          hook == hooks.end() ? TestResult::errored(Reason::not_run, "") : result_of(*hook, report);
      if (result.reason == Reason::not_run) {
        result.message = "the extension was not activated: " + report.records.front().message;
        result.location = report.records.front().location();
      }
      result.output = m_logs[node->key].text();
      m_job.report(*node, std::move(result));
    }
  }

  Host& m_host;
  Job& m_job;
  Nodes m_selected;
  std::map<std::string, Excerpt> m_logs;
};

}  // namespace

Task<> run_project(Host& host, Job& job) {
  SmokeOptions options;
  const Result<HostProfile> profile = complete_from(job.settings(), options).and_then([&] {
    return profile_of(job.project(), host.files(), job.settings());
  });
  if (!profile) {
    job.refuse(job.root(), profile.error().message);
    co_return;
  }
  const BuildRecord earlier = (co_await job.last_build()).value_or(BuildRecord());
  std::vector<Input> inputs = inputs_of(job.project(), *profile, host.files());
  BuildRecord build;
  build.inputs = co_await host.fingerprint(std::move(inputs), WallClock::now(), earlier.inputs);
  const bool is_needed = co_await job.is_needed(build.inputs);
  if (!is_needed) {
    co_return;
  }
  job.use_build(build);
  const Lease slot = co_await host.build_slot();
  const Lease shown = job.show("smoking");
  const Subject subject{normal_path(host.files().absolute(job.project().name.folder)), host.root(),
                        *profile, options, host.environment()};
  HookRun run(host, job);
  co_await run.run(subject);
}

}  // namespace assay::smoke
