#include "engine/run/run_context.hpp"

#include "base/git/repository.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr Duration k_default_timeout = 10min;
constexpr Duration k_poll_interval = 20ms;

int jobs_for(const RunOptions& options, const Config& config) {
  return options.jobs.value_or(config.jobs.value_or(processor_count()));
}

RunOptions with_configuration(RunOptions options, const Config& config) {
  if (!options.timeout) {
    options.timeout = config.timeout;
  }
  if (!options.jobs) {
    options.jobs = config.jobs;
  }
  return options;
}

}  // namespace

RunContext::RunContext(FileSurvey& survey, WarmState& warm_state, const Selection& selection,
                       const RunOptions& options, RunFolders& folders, RunObserver& observer)
    : RunContext(survey, warm_state, selection, options, folders, observer, nullptr) {}

RunContext::RunContext(FileSurvey& revision, RunContext& run, const Selection& selection,
                       RunFolders& folders, RunObserver& observer)
    : RunContext(revision, run.warm_state, selection, run.options, folders, observer, &run) {}

RunContext::RunContext(FileSurvey& survey, WarmState& warm_state, const Selection& selection,
                       const RunOptions& options, RunFolders& folders, RunObserver& observer,
                       const RunContext* parent)
    : RunServices({.files = survey.workspace().files(),
                   .environment = survey.workspace().environment(),
                   .selection = selection,
                   .options = with_configuration(options, survey.workspace().config()),
                   .users_root = parent == nullptr ? survey.workspace().root() : parent->root(),
                   .parallelism = jobs_for(options, survey.workspace().config()),
                   .profile_path =
                       [&folders, &options](const Node& benchmark) {
                         return folders.profile_path(benchmark.id, options.bench.profile);
                       }}),
      survey(survey),
      workspace(survey.workspace()),
      warm_state(warm_state),
      selection(selection),
      options(options),
      folders(folders),
      observer(observer),
      shared_supervisor(parent == nullptr ? std::make_shared<Supervisor>()
                                          : parent->shared_supervisor),
      test_slots(options.debugging ? 1 : parallelism()),
      m_build_slots(parallelism()) {}

TestResult RunContext::cancellation() const {
  if (purpose() == Purpose::fuzz) {
    return {.verdict = Verdict::skipped, .cancelled = true, .message = "the search was stopped"};
  }
  TestResult result = TestResult::errored(
      Reason::not_run, supervisor.is_stopping(true)
                           ? "the run was interrupted"
                           : "the run stopped at its first failure (--fail-fast)");
  result.cancelled = true;
  return result;
}

Hash RunContext::circumstances() {
  if (m_circumstances == k_no_hash) {
    const std::optional<Repository> repository = Repository::around(workspace.root());
    Hasher digest;
    digest.add(repository ? repository->commit() : "");
    for (const auto& [name, value] : workspace.config().environment) {
      digest.add(name).add(value);
    }
    m_circumstances = digest.value();
  }
  return m_circumstances;
}

int RunContext::retries_for(const TestUnit& unit) const {
  const bool counts_each_run = options.repetition || options.is_trial;
  return options.retries.value_or(options.debugging || is_staged(purpose()) || counts_each_run
                                      ? 0
                                      : workspace.config().retries.value_or(unit.retries));
}

Duration RunContext::timeout_for(const TestUnit& unit) const {
  if (options.debugging) {
    return Duration::zero();
  }
  if (!options.timeout) {
    return unit.timeout.value_or(workspace.config().timeout.value_or(k_default_timeout));
  }
  const Duration own = unit.timeout.value_or(Duration::zero());
  return own == Duration::zero() ? *options.timeout : std::min(own, *options.timeout);
}

Task<Result<Exit>> RunContext::supervise(const Command& command, OutputSinks sinks,
                                         Duration limit) {
  const auto started = supervisor.start(command, std::move(sinks));
  if (!started) {
    co_return fail(started.error());
  }
  Process& process = **started;
  bool expired = false;
  std::optional<Ticker> deadline;
  if (limit != Duration::zero()) {
    deadline.emplace(limit, [&] {
      expired = true;
      process.stop();
    });
  }
  Result<Exit> exit = co_await process.wait();
  deadline.reset();
  // What a build tool leaves behind, such as a compiler's server, is not worth a warning.
  if (!command.looks_for_leftovers) {
    process.stop();
  }
  const Strings strays = co_await process.finish();
  if (exit) {
    exit->left_processes = !strays.empty();
  }
  if (expired) {
    co_return fail("{} did not end within {}", command.arguments.front(), format_duration(limit));
  }
  co_return exit;
}

Task<Result<Exit>> RunContext::run_tool(const Command& command, OutputSinks sinks) {
  return supervise(command, std::move(sinks), Duration::zero());
}

Task<Result<Exit>> RunContext::run_until(const Command& command, OutputSinks sinks,
                                         Cancellation& end) {
  const auto started = supervisor.start(command, std::move(sinks));
  if (!started) {
    co_return fail(started.error());
  }
  co_return co_await (*started)->run_until(end);
}

Task<Captured> RunContext::capture(const Command& command, Duration limit) {
  Excerpt output(k_max_file_size);
  Excerpt errors;
  OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); },
                    .errors = [&](std::string_view bytes) { errors.append(bytes); }};
  Result<Exit> exit = co_await supervise(command, std::move(sinks), limit);
  co_return Captured{std::move(exit), output.text(), errors.text()};
}

Task<Captured> RunContext::cached_query(std::string query, Hash inputs,
                                        std::function<Task<Captured>()> ask) {
  if (const auto known = warm_state.answers.find(query);
      known != warm_state.answers.end() && known->second.first == inputs) {
    co_return known->second.second;
  }
  Captured answer = co_await ask();
  if (answer.ok()) {
    warm_state.answers[query] = {inputs, answer};
  }
  co_return answer;
}

Task<Result<>> RunContext::query_session(SessionPool::Recipe recipe, Duration limit,
                                         std::function<Task<Result<>>(Session&)> ask) {
  const SessionPool::User user{{}, [this] { return is_stopping(); }};
  const auto borrowed = co_await warm_state.sessions.acquire(recipe, user);
  if (!borrowed) {
    co_return fail(borrowed.error());
  }
  Session& session = **borrowed;
  const auto start = Clock::now();
  std::optional<Ticker> patience(std::in_place, k_poll_interval, [&] {
    if (is_stopping() || Clock::now() - start > limit) {
      session.stop("there was no answer within " + format_duration(limit));
    }
  });
  Result<> answer = co_await ask(session);
  patience.reset();
  if (!answer) {
    // It may have more to say of this query, which the next would take for its own answer.
    session.stop("a query failed");
  }
  co_await warm_state.sessions.release(*recipe, *borrowed);
  co_return answer;
}

Task<Lease> RunContext::build_slot() {
  return m_build_slots.reserve({});
}

Task<> RunContext::keep_benchmarks_out() {
  // A debugger's run can stand still for hours.
  if (!options.debugging) {
    m_presence = co_await await_lock(folders.state(), Sharing::shared,
                                     "Waiting for this workspace's benchmarks to end");
  }
}

Task<> RunContext::keep_others_out() {
  m_presence.reset();
  m_presence = co_await await_lock(folders.state(), Sharing::exclusive,
                                   "Waiting for this workspace's other runs to end");
}

Task<Lease> RunContext::lock(std::string folder) {
  return await_lock(std::move(folder), Sharing::exclusive, "");
}

Task<Lease> RunContext::await_lock(std::string folder, Sharing sharing, std::string_view notice) {
  while (!is_stopping()) {
    auto attempt = assay::try_lock(folder, sharing);
    if (!attempt) {
      break;  // The file system has no locks. Working alone is still right.
    }
    if (*attempt) {
      co_return std::make_shared<Descriptor>(std::move(*attempt));
    }
    if (!notice.empty()) {
      observer.on_notice(std::exchange(notice, {}));
    }
    co_await delay(k_poll_interval);
  }
  co_return nullptr;
}

Task<InputRecord> RunContext::fingerprint(std::vector<Input> inputs, WallTime since,
                                          const InputRecord& earlier) {
  InputRecord record;
  co_await offload(
      [&] { record = survey.hasher().fingerprint(std::move(inputs), since, earlier); });
  co_return record;
}

Task<Result<>> RunContext::read_changes() {
  const std::string revision = options.affected.value_or(Affected()).since;
  if (revision.empty()) {
    co_return Result<>();
  }
  bool has_recordings = false;
  co_await offload([&] { has_recordings = !workspace.store().recorded_projects().empty(); });
  const std::function<bool(const std::string&)> needs_text = [&](const std::string& file) {
    return has_recordings && std::ranges::any_of(all_ecosystems(), [&](const auto& ecosystem) {
             return ecosystem.source_rules->is_source(file);
           });
  };
  Result<GitChanges> changes = co_await read_git_changes(*this, revision, needs_text);
  co_return std::move(changes).map([&](GitChanges found) { git_changes = std::move(found); });
}

Task<> RunContext::recheck(InputRecord& record) {
  co_await offload([&] { survey.hasher().recheck(record); });
}

}  // namespace assay
