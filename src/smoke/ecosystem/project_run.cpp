#include "smoke/ecosystem/project_run.hpp"

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "node/package.hpp"
#include "smoke/ecosystem/finder.hpp"
#include "smoke/runner/smoke_runner.hpp"
#include "smoke/settings.hpp"

namespace assay::smoke {
namespace {

/// Each call has its own limit.
constexpr Duration k_session_limit = std::chrono::hours(24);

std::vector<Input> inputs_of(const Project& project, const AppProfile& profile, FileIndex& files) {
  const std::string& folder = project.name.folder;
  if (!profile.runs_in_sandbox()) {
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
  HookRun(RunServices& services, ProjectContext& context)
      : m_services(services), m_context(context) {}

  Task<> run(const Subject& subject) {
    const SmokeClient client{
        .lend =
            [this](std::shared_ptr<const SessionRecipe> recipe, SmokeClient::Use use) {
              return m_services.query_session(std::move(recipe), k_session_limit, std::move(use));
            },
        .is_stopping = [this] { return m_services.is_stopping(); },
        .choose = std::bind_front(&HookRun::choose, this),
        .log = [this](const std::string& hook,
                      std::string_view lines) { m_logs[hook].append(lines); },
        .warning = std::bind_front(&ProjectContext::warn, &m_context)};
    Result<SmokeReport> report = co_await run_smoke(subject, client);
    if (!report) {
      m_context.refuse(m_context.root(), report.error().message);
    } else if (!m_services.is_stopping()) {
      report->command =
          fmt::format("assay smoke {} --profile {}", shell_word(m_context.project().name.folder),
                      shell_word(is_absolute(subject.profile.folder())
                                     ? shorten_path(subject.profile.folder(), m_services.root())
                                     : subject.profile.name()));
      publish(*report);
    }
  }

 private:
  /// A failed activation has not shown that the hooks of earlier runs are gone.
  Strings choose(Strings ids, bool are_all) {
    for (const Node* known : m_context.root().children) {
      if (!are_all && std::ranges::count(ids, known->key) == 0) {
        ids.push_back(known->key);
      }
    }
    std::vector<ListedNode> listings;
    listings.reserve(ids.size());
    for (const std::string& id : ids) {
      listings.push_back({{.key = id}});
    }
    m_context.discovered(listings);
    if (m_context.only_discovers()) {
      return {};
    }
    m_selected = m_context.selected([](const Node&) { return "its host has no such hook"; });
    for (const Node* hook :
         m_services.run_options().debugging ? std::exchange(m_selected, {}) : Nodes()) {
      m_context.report(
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
      m_context.report(*node, std::move(result));
    }
  }

  RunServices& m_services;
  ProjectContext& m_context;
  Nodes m_selected;
  std::map<std::string, Excerpt> m_logs;
};

}  // namespace

Task<> run_project(RunServices& services, ProjectContext& context) {
  SmokeOptions options;
  const Result<AppProfile> profile = complete_from(context.settings(), options).and_then([&] {
    return profile_of(context.project(), services.files(), context.settings());
  });
  if (!profile) {
    context.refuse(context.root(), profile.error().message);
    co_return;
  }
  const BuildRecord earlier = (co_await context.last_build()).value_or(BuildRecord());
  std::vector<Input> inputs = inputs_of(context.project(), *profile, services.files());
  BuildRecord build;
  build.inputs = co_await services.fingerprint(std::move(inputs), WallClock::now(), earlier.inputs);
  const bool is_needed = co_await context.is_needed(build.inputs);
  if (!is_needed) {
    co_return;
  }
  context.use_build(build);
  const Lease slot = co_await services.build_slot();
  const Lease shown = context.show("smoking");
  const Subject subject{normal_path(services.files().absolute(context.project().name.folder)),
                        services.root(), *profile, options, services.environment()};
  HookRun run(services, context);
  co_await run.run(subject);
}

}  // namespace assay::smoke
