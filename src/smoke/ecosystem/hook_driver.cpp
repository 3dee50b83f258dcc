#include "smoke/ecosystem/hook_driver.hpp"

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "smoke/runner/smoke_runner.hpp"

namespace assay::smoke {
namespace {

/// Each call has its own limit.
constexpr Duration k_session_limit = std::chrono::hours(24);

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

/// One batch. An extension's hooks are only known once it is active.
class HookRun {
 public:
  HookRun(const Subject& subject, ProjectContext& context, EventSink& events)
      : m_subject(subject), m_services(context.services()), m_context(context), m_events(events) {}

  Task<Conclusion> run() {
    const Lease shown = m_context.show("smoking");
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
    Result<SmokeReport> report = co_await run_smoke(m_subject, client);
    if (!report) {
      co_return report.error();
    }
    if (!m_services.is_stopping()) {
      const AppProfile& profile = m_subject.profile;
      report->command =
          fmt::format("assay smoke {} --profile {}", shell_word(m_context.project().name.folder),
                      shell_word(is_absolute(profile.folder())
                                     ? shorten_path(profile.folder(), m_services.root())
                                     : profile.name()));
      emit_results(*report);
    }
    co_return Finished{};
  }

 private:
  /// A failed activation has not shown that the hooks of earlier runs are gone.
  Strings choose(Strings ids, bool are_all) {
    for (const Node* known : m_context.root().children) {
      if (!are_all && std::ranges::count(ids, known->key) == 0) {
        ids.push_back(known->key);
      }
    }
    std::vector<ListedNode> hooks;
    hooks.reserve(ids.size());
    for (const std::string& id : ids) {
      hooks.push_back({{.key = id}});
    }
    const ListingReply reply = m_events.listed(TestRef::group, std::move(hooks));
    Strings chosen;
    for (const std::size_t index : reply.wanted) {
      const TestRef hook = m_events.ref_of(*reply.nodes[index]);
      if (m_services.run_options().debugging) {
        m_events.emit(event::Ended{
            hook,
            {.verdict = Verdict::skipped, .message = "no debugger can attach to a smoke run"}});
      } else {
        chosen.push_back(ids[index]);
        m_chosen.emplace_back(ids[index], hook);
      }
    }
    return chosen;
  }

  void emit_results(const SmokeReport& report) {
    const std::vector<HookSummary> hooks = report.hooks();
    for (const auto& [id, ref] : m_chosen) {
      const auto hook = std::ranges::find(hooks, id, &HookSummary::id);
      TestResult result =
          hook == hooks.end() ? TestResult::errored(Reason::not_run, "") : result_of(*hook, report);
      if (result.reason == Reason::not_run) {
        result.message = "the extension was not activated: " + report.records.front().message;
        result.location = report.records.front().location();
      }
      result.output = m_logs[id].text();
      m_events.emit(event::Ended{ref, std::move(result)});
    }
  }

  const Subject& m_subject;
  RunServices& m_services;
  ProjectContext& m_context;
  EventSink& m_events;
  std::vector<std::pair<std::string, TestRef>> m_chosen;
  std::map<std::string, Excerpt> m_logs;
};

class HookDriver final : public SimpleDriver {
 public:
  HookDriver(const BuiltExtension& extension, ProjectContext& context)
      : m_subject(extension.subject), m_context(context) {}

  ListingStep list() override { return Listing{.form = Listing::Form::on_load}; }

  Result<Launch> launch(const Batch& /*batch*/, EventSink& events) override {
    return BorrowingLaunch{
        std::bind_front(&HookRun::run, std::make_shared<HookRun>(m_subject, m_context, events))};
  }

 private:
  const Subject& m_subject;
  ProjectContext& m_context;
};

}  // namespace

std::shared_ptr<Driver> make_hook_driver(const BuiltExtension& extension, ProjectContext& context) {
  return std::make_shared<HookDriver>(extension, context);
}

}  // namespace assay::smoke
