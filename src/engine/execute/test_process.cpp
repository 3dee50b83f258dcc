#include "engine/execute/test_process.hpp"

#include <algorithm>

#include "base/process/suspension.hpp"
#include "base/text/unicode.hpp"
#include "model/run/sanitizers.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

/// A process that is dying of a failure has ended by then.
constexpr Duration k_failure_hold = 1s;
/// Set-up and tear-down outside any test get the tests' timeout, but at least this.
constexpr Duration k_least_idle_limit = 10s;
/// Time for a framework that has its own timeouts to report one, which spares its session.
constexpr Duration k_framework_grace = 2s;

/// Time for a debugger that has attached to set its breakpoints.
constexpr Duration k_attach_grace = 1s;
constexpr Duration k_attach_interval = 20ms;

std::size_t tests_above(const Node& test) {
  return test.parent->kind == Kind::group ? 0 : 1 + tests_above(*test.parent);
}

}  // namespace

TestProcess::TestProcess(ProjectJob& job, const TestUnit& unit, const Batch& batch,
                         Listener listener)
    : m_job(job),
      m_unit(unit),
      m_batch(batch),
      m_listener(std::move(listener)),
      m_timeout(job.context().timeout_for(unit)),
      m_clock(active_now()),
      m_suspended_before(time_suspended()) {}

TestProcess::~TestProcess() {
  for (const auto& [test, output] : m_outputs) {
    m_job.context().observer.on_idle(*test);
  }
}

Task<Result<Exit>> TestProcess::execute(const ProcessLaunch& launch, bool can_dump_stacks) {
  ByteSink output = std::bind_front(&Decoder::feed, launch.decoder);
  const bool may_fork = launch.may_fork && m_unit.timeout_signal.name.empty();
  Command command = launch.command;
  command.restarts = launch.may_restart && m_job.context().options.repetition;
  const auto process =
      co_await m_job.processes().start(command, std::move(output), may_fork, m_unit.cleans_up);
  if (!process) {
    co_return fail(process.error());
  }
  m_process = process->get();
  m_can_dump_stacks = can_dump_stacks;
  m_process->on_held = launch.on_held;
  start_ticking();
  Result<Exit> exit = co_await m_process->wait();
  m_ticker.reset();
  if (launch.starts_services) {
    m_job.keep_services(owner(), *process);
  } else {
    const Strings strays = co_await m_job.processes().finish(launch.command, *process);
    m_job.warn_of_strays(owner(), strays);
  }
  m_process = nullptr;
  co_return exit;
}

Task<Result<Session*>> TestProcess::open(SessionPool::Recipe recipe) {
  m_recipe = std::move(recipe);
  RunObserver& observer = m_job.context().observer;
  const SessionPool::User user{
      {std::bind_front(&RunObserver::on_notice, &observer),
       std::bind_front(&ProjectContext::warn, &m_job),
       [this](const Json& configuration) { offer({.configuration = configuration.dump()}); }},
      [this] { return is_stopped(); }};
  const Lease step = m_job.show("starting");
  auto session = co_await m_job.context().warm_state.sessions.acquire(m_recipe, user);
  if (!session) {
    co_return fail(session.error());
  }
  m_session = std::move(*session);
  if (const auto& host = m_session->host) {
    m_job.record_editor(*m_unit.group, *host);
  }
  m_clock = TestClock(active_now());
  start_ticking();
  co_return m_session.get();
}

Task<std::string> TestProcess::close(bool sound) {
  m_ticker.reset();
  const std::string how = m_session->is_alive() ? "" : m_recipe->explain_end(*m_session);
  if (!sound) {
    m_session->stop("it was given up");
  }
  const Strings strays =
      co_await m_job.context().warm_state.sessions.release(*m_recipe, std::move(m_session));
  m_job.warn_of_strays(owner(), strays);
  co_return how;
}

void TestProcess::offer(const DebugTarget& target) {
  RunObserver& observer = m_job.context().observer;
  if (!target.client.empty() &&
      !m_job.context().options.debugging.value_or(Debugging()).client_attaches) {
    observer.on_notice(
        fmt::format("{} waits for a debugger: {}", owner().label, shell_line(target.client)));
  }
  observer.on_debuggable(owner(), target);
}

Task<> TestProcess::hand_over(DebugTarget target, std::function<bool()> is_attached) {
  const auto is_released = std::make_shared<bool>(false);
  const bool is_told = m_job.context().options.debugging.value_or(Debugging()).client_attaches;
  if (is_told) {
    target.release = [is_released] { *is_released = true; };
  } else {
    m_job.context().observer.on_notice(fmt::format(
        "{} waits for a debugger: attach one to process {}", owner().label, target.held_process));
  }
  offer(target);
  while (!*is_released && m_session->is_alive() && is_running(target.held_process)) {
    *is_released = !is_told && is_attached();
    co_await delay(*is_released ? k_attach_grace : k_attach_interval);
  }
}

const Node& TestProcess::owner() const {
  return m_batch.tests.size() == 1 ? *m_batch.tests.front() : *m_unit.group;
}

void TestProcess::start_ticking() {
  m_last_tick = active_now();
  Duration interval = 100ms;
  for (const Duration limit : {m_timeout, m_process_limit.allowed}) {
    interval = limit == 0s ? interval : std::clamp<Duration>(limit / 20, 5ms, interval);
  }
  m_ticker.emplace(interval, [this] { on_tick(); });
}

void TestProcess::on_tick() {
  const auto now = active_now();
  // A longer gap means that assay alone was stopped, by a signal that it cannot catch.
  const Duration elapsed = std::min<Duration>(now - std::exchange(m_last_tick, now), 1s);
  if (!m_held.empty() && now - m_held.back().time > k_failure_hold) {
    release_failures();
  }
  if (!is_stopped() && !m_job.context().options.debugging) {
    m_hung = overdue(elapsed);
    if (!m_hung.empty()) {
      note_event();
      stop_hung_process();
    }
  }
  if (m_session && is_stopped()) {
    m_session->stop("it was stopped");
  }
}

void TestProcess::stop_hung_process() {
  if (m_process == nullptr) {
    return;
  }
  if (const auto& [signal, grace] = m_unit.timeout_signal; !signal.empty()) {
    m_process->stop_by_signal(signal, grace);
  } else if (m_can_dump_stacks) {
    m_process->stop_with_stacks();
  } else {
    m_process->stop();
  }
}

bool TestProcess::is_out_of_time() const {
  return m_process_limit.allowed != 0s && m_process_limit.used >= m_process_limit.allowed;
}

Nodes TestProcess::overdue(Duration elapsed) {
  m_process_limit.used += elapsed;
  if (is_out_of_time()) {
    return running().empty() ? Nodes{m_unit.group} : running();
  }
  Nodes nodes;
  for (auto& [node, limit] : m_limits) {
    limit.used += elapsed;
    if (limit.used > limit.allowed + k_framework_grace) {
      nodes.push_back(node);
    }
  }
  if (m_is_waiting) {
    m_clock.note_activity(m_last_tick);
  }
  if (!nodes.empty() || m_timeout == 0s) {
    return nodes;
  }
  nodes = m_clock.tick(m_last_tick, m_timeout + (m_session ? k_framework_grace : 0s));
  const Duration least = m_session ? m_recipe->least_idle_limit : k_least_idle_limit;
  if (m_clock.idle() > std::max(m_timeout, least)) {
    nodes = {m_unit.group};
  }
  if (!nodes.empty()) {
    m_limits.clear();
  }
  return nodes;
}

Duration TestProcess::limit_of(const Node& test) const {
  if (is_out_of_time()) {
    return m_process_limit.allowed;
  }
  const auto own = m_limits.find(&test);
  return own == m_limits.end() ? m_timeout : own->second.allowed;
}

void TestProcess::limit(const Node& node, Duration duration) {
  if (is_stopped()) {
    return;
  }
  m_clock.note_activity(active_now());
  if (duration == 0s) {
    m_limits.erase(&node);
  } else {
    m_limits[&node] = {duration};
  }
}

ListingReply TestProcess::listed(const Node& group, std::vector<ListedNode> children) {
  m_clock.note_activity(active_now());
  return m_listener.on_listing(group, std::move(children));
}

ListingReply TestProcess::listed_more(const Node& group, std::vector<ListedNode> children) {
  m_clock.note_activity(active_now());
  return m_listener.on_more(group, std::move(children));
}

void TestProcess::end_listing(const Node& group, const event::ListingEnded& end) const {
  if (!is_stopped()) {
    m_listener.on_listing_end(group, end);
  }
}

void TestProcess::fail_group(const Node& group, TestResult result) {
  doubt_if_suspended(group, result);
  if (!is_stopped()) {
    if (!contains(m_outside.text(), result.output)) {
      output(nullptr, result.output);
    }
    result.output = m_outside.text();
    m_outside.clear();
    m_listener.on_group_failure(group, std::move(result));
  }
}

bool TestProcess::is_stopped() const {
  return !m_hung.empty() || m_is_spoiled ||
         m_job.context().supervisor.is_stopping(m_unit.cleans_up);
}

/// The clocks of a test and of its framework run on while they are suspended, and may have failed
/// it.
void TestProcess::doubt_if_suspended(const Node& node, const TestResult& result) {
  const auto own = m_outputs.find(&node);
  if (is_bad(result.verdict) && time_suspended() != m_suspended_before &&
      was_suspended_within(result.duration + k_framework_grace) && !is_stopped() &&
      !m_job.context().options.debugging &&
      (own == m_outputs.end() || !has_sanitizer_report(own->second.text()))) {
    m_is_spoiled = true;
    if (m_process != nullptr) {
      m_process->stop();
    }
  }
}

bool TestProcess::has_stray_report() const {
  return has_sanitizer_report(m_outside.text());
}

void TestProcess::note_event() {
  m_last_words.clear();
  m_last_speaker = nullptr;
}

void TestProcess::started(const Node& test) {
  // With only its own parents running, whatever failed before it was not fatal.
  if (m_clock.unpaused() <= tests_above(test)) {
    release_failures();
  }
  if (is_stopped()) {
    return;
  }
  note_event();
  m_clock.start(test, active_now());
  m_outputs.try_emplace(&test, Excerpt::k_default_limit,
                        [this, &test] { return m_job.context().folders.output_path(test.id); });
  m_listener.on_start(test);
  m_job.context().observer.on_busy(test, "");
}

void TestProcess::paused(const Node& test) {
  m_clock.pause(test, active_now());
  m_job.context().observer.on_idle(test);
}

void TestProcess::resumed(const Node& test, bool starts_over) {
  if (m_clock.is_open(test)) {
    if (starts_over) {
      m_clock.renew(test);
    }
    m_clock.resume(test, active_now());
    m_job.context().observer.on_busy(test, "");
  }
}

void TestProcess::output(const Node* test, std::string_view bytes) {
  m_job.context().observer.on_output(test, bytes);
  m_last_words.append(bytes);
  // The stacks of a stopped process are about the tests that hung, whoever spoke last.
  if (!m_hung.empty()) {
    return;
  }
  const auto own = m_outputs.find(test);
  m_last_speaker = own == m_outputs.end() ? m_unit.group : test;
  (own == m_outputs.end() ? m_outside : own->second).append(bytes);
}

void TestProcess::ended(const Node& test, TestResult result) {
  if (is_stopped()) {
    return;
  }
  note_event();
  m_limits.erase(&test);
  const auto now = active_now();
  result.duration = std::max(without_suspensions(result.duration), m_clock.end(test, now));
  m_job.context().observer.on_idle(test);
  doubt_if_suspended(test, result);
  if (m_is_spoiled) {
    return;
  }
  if (is_bad(result.verdict)) {
    m_has_failed = true;
    m_held.push_back({&test, std::move(result), now});
  } else if (!m_has_failed || !m_batch.stop_at_failure) {
    // A framework that is failing fast skips tests and subtests, and may call that a pass.
    take_output(test, result);
    m_listener.on_end(test, std::move(result));
  }
}

void TestProcess::take_output(const Node& test, TestResult& result) {
  if (const auto own = m_outputs.extract(&test)) {
    result.output += own.mapped().text();
    result.output_file = own.mapped().spool_file();
  }
}

void TestProcess::release_failures(const Node* culprit) {
  for (Failure& failure : std::exchange(m_held, {})) {
    if (culprit != nullptr && culprit->is_within(*failure.test)) {
      m_crash_durations[failure.test] = failure.result.duration;
    } else {
      take_output(*failure.test, failure.result);
      m_listener.on_end(*failure.test, std::move(failure.result));
    }
  }
}

TestResult TestProcess::errored(const Node& node, Reason reason, std::string message) {
  TestResult result = TestResult::errored(reason, std::move(message));
  result.duration = std::max(m_crash_durations[&node], m_clock.end(node, active_now()));
  m_job.context().observer.on_idle(node);
  const bool is_test = m_outputs.contains(&node);
  if (is_test) {
    take_output(node, result);
  } else {
    result.output = m_outside.text();
  }
  if (m_last_speaker != (is_test ? &node : m_unit.group)) {
    result.output += m_last_words.text();
  }
  return result;
}

}  // namespace assay
