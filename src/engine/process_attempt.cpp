#include "engine/process_attempt.hpp"

#include <algorithm>

namespace assay {
namespace {

using namespace std::chrono_literals;

/// A process that is dying of a failure has ended by then.
constexpr Duration k_failure_hold = 1s;
/// Set-up and tear-down outside any test get the tests' timeout, but at least this.
constexpr Duration k_least_idle_limit = 10s;

std::size_t tests_above(const Node& test) {
  return test.parent->kind == Kind::group ? 0 : 1 + tests_above(*test.parent);
}

}  // namespace

ProcessAttempt::ProcessAttempt(ProjectJob& job, const Plan& plan, const Batch& batch,
                               Listener listener)
    : m_job(job),
      m_plan(plan),
      m_batch(batch),
      m_listener(std::move(listener)),
      m_timeout(job.context().timeout_for(plan)),
      m_clock(Clock::now()) {}

ProcessAttempt::~ProcessAttempt() {
  for (const auto& [test, output] : m_outputs) {
    m_job.context().observer.on_idle(*test);
  }
}

Task<Result<Exit>> ProcessAttempt::execute(const Launch& launch) {
  const auto process = m_job.context().supervisor.start(
      launch.command, {.output = launch.on_output}, m_plan.cleans_up);
  if (!process) {
    co_return fail(process.error());
  }
  m_process = process->get();
  m_can_dump_stacks = launch.can_dump_stacks;
  std::optional<Ticker> ticker;
  ticker.emplace(m_timeout == 0s ? 100ms : std::clamp<Duration>(m_timeout / 20, 5ms, 100ms),
                 [this] { on_tick(); });
  Result<Exit> exit = co_await m_process->wait();
  ticker.reset();
  const Node& owner = m_batch.tests.size() == 1 ? *m_batch.tests.front() : *m_plan.group;
  if (launch.starts_services) {
    m_job.keep_services(owner, *process);
  } else {
    const Strings strays = co_await m_process->finish();
    m_job.warn_of_strays(owner, strays);
  }
  m_process = nullptr;
  co_return exit;
}

void ProcessAttempt::on_tick() {
  const auto now = Clock::now();
  if (!m_held.empty() && now - m_held.back().time > k_failure_hold) {
    release_failures();
  }
  if (m_timeout == 0s || is_stopped()) {
    return;
  }
  m_hung = m_clock.tick(now, m_timeout);
  if (m_clock.idle() > std::max(m_timeout, k_least_idle_limit)) {
    m_hung = {m_plan.group};
  }
  if (!m_hung.empty()) {
    note_event();
    m_can_dump_stacks ? m_process->stop_with_stacks() : m_process->stop();
  }
}

/// What a process reports after it was told to stop is no verdict.
bool ProcessAttempt::is_stopped() const {
  return !m_hung.empty() || m_job.context().supervisor.is_stopping(m_plan.cleans_up);
}

void ProcessAttempt::note_event() {
  m_last_words.clear();
  m_last_speaker = nullptr;
}

const Node& ProcessAttempt::learn(const Node& parent, const Report& report) {
  return m_job.tree().confirm(parent, report);
}

void ProcessAttempt::started(const Node& test) {
  // With only its own parents running, whatever failed before it was not fatal.
  if (m_clock.unpaused() <= tests_above(test)) {
    release_failures();
  }
  if (is_stopped()) {
    return;
  }
  note_event();
  m_clock.start(test, Clock::now());
  m_outputs.try_emplace(&test, Excerpt::k_default_limit,
                        [this, &test] { return m_job.context().folders.output_path(test.id); });
  m_listener.on_start(test);
  m_job.context().observer.on_busy(test, "");
}

void ProcessAttempt::paused(const Node& test) {
  m_clock.pause(test, Clock::now());
  m_job.context().observer.on_idle(test);
}

void ProcessAttempt::resumed(const Node& test) {
  if (m_clock.is_open(test)) {
    m_clock.resume(test, Clock::now());
    m_job.context().observer.on_busy(test, "");
  }
}

void ProcessAttempt::output(const Node* test, std::string_view bytes) {
  m_last_words.append(bytes);
  // The stacks of a stopped process are about the tests that hung, whoever spoke last.
  if (!m_hung.empty()) {
    return;
  }
  const auto own = m_outputs.find(test);
  m_last_speaker = own == m_outputs.end() ? m_plan.group : test;
  (own == m_outputs.end() ? m_outside : own->second).append(bytes);
}

void ProcessAttempt::ended(const Node& test, TestResult result) {
  if (is_stopped()) {
    return;
  }
  note_event();
  const auto now = Clock::now();
  result.duration = std::max(result.duration, m_clock.end(test, now));
  m_job.context().observer.on_idle(test);
  if (is_bad(result.verdict)) {
    m_has_failed = true;
    m_held.push_back({&test, std::move(result), now});
  } else if (!m_has_failed || !m_batch.stop_at_failure) {
    // A framework that is failing fast skips tests and subtests, and may call that a pass.
    take_output(test, result);
    m_listener.on_end(test, std::move(result));
  }
}

void ProcessAttempt::take_output(const Node& test, TestResult& result) {
  if (const auto own = m_outputs.extract(&test)) {
    result.output += own.mapped().text();
    result.output_file = own.mapped().spool_file();
  }
}

void ProcessAttempt::release_failures(const Node* culprit) {
  for (Failure& failure : std::exchange(m_held, {})) {
    if (culprit != nullptr && culprit->is_within(*failure.test)) {
      m_crash_durations[failure.test] = failure.result.duration;
    } else {
      take_output(*failure.test, failure.result);
      m_listener.on_end(*failure.test, std::move(failure.result));
    }
  }
}

TestResult ProcessAttempt::errored(const Node& node, Reason reason, std::string message) {
  TestResult result = TestResult::errored(reason, std::move(message));
  result.duration = std::max(m_crash_durations[&node], m_clock.end(node, Clock::now()));
  m_job.context().observer.on_idle(node);
  const bool is_test = m_outputs.contains(&node);
  if (is_test) {
    take_output(node, result);
  } else {
    result.output = m_outside.text();
  }
  if (m_last_speaker != (is_test ? &node : m_plan.group)) {
    result.output += m_last_words.text();
  }
  return result;
}

}  // namespace assay
