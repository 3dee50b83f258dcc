#include "engine/execute/unit_executor.hpp"

#include "model/run/picking.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace assay {
namespace {

/// Subtests with ever new names could otherwise crash one test for ever.
constexpr int k_max_restarts = 200;
/// When this many tests in a row end their process before it reports, the fault is not theirs.
constexpr int k_max_lone_ends = 8;
/// More are halved, rather than run one by one.
constexpr std::size_t k_max_suspects = 4;

/// A filter for all the tests that are left costs time in each new process. So after this many have
/// ended early, a batch takes only so many times what the last one got through.
constexpr int k_max_whole_restarts = 8;
constexpr std::size_t k_batch_growth = 8;

/// Counts the runnable tests below a node off `left`. False if there are more than that.
bool count_off(const Node& node, std::size_t& left) {
  if (node.kind == Kind::group) {
    return std::ranges::all_of(node.children,
                               [&](const Node* child) { return count_off(*child, left); });
  }
  return !node.confirmed || node.kind == Kind::bench || left-- > 0;
}

bool covers_group(const TestUnit& unit, const DueTests& due) {
  std::size_t left = unit.tests.size() + unit.passed_over.size();
  return unit.unlisted.empty() &&
         std::ranges::all_of(unit.tests,
                             [&](const Node* test) {
                               return test->parent->kind == Kind::group &&
                                      test->kind != Kind::bench && !due.is_searched(*test);
                             }) &&
         count_off(*unit.group, left);
}

bool is_within_any(const Node& node, const std::unordered_set<const Node*>& tests) {
  return node.kind != Kind::group && (tests.contains(&node) || is_within_any(*node.parent, tests));
}

void add_skipped_below(const Node& test, const Selection& selection, Nodes& skipped) {
  for (const Node* child : test.children) {
    if (skips_subtest(selection, *child)) {
      skipped.push_back(child);
    } else {
      add_skipped_below(*child, selection, skipped);
    }
  }
}

std::string labels_of(const Nodes& tests) {
  Strings labels;
  for (const Node* test : tests) {
    labels.push_back(test->label);
  }
  return join(labels, ", ");
}

}  // namespace

UnitExecutor::UnitExecutor(ProjectJob& job, const TestUnit& unit, const ResultSink& sink,
                           std::optional<int> seed)
    : m_job(job),
      m_unit(unit),
      m_seed(unit.runner->traits().can_shuffle ? seed : std::nullopt),
      m_everything(covers_group(unit, job.due())),
      m_merger(job, unit, m_everything, sink),
      m_discovery(job, unit, m_merger) {
  if (seed != m_seed && unit.tests.size() != 1) {
    job.warn(fmt::format("{} runs in its usual order, as its test framework cannot shuffle",
                         job.project().label));
  }
}

std::size_t UnitExecutor::progress() const {
  return m_merger.progress() + m_discovery.progress();
}

bool UnitExecutor::is_stopping() const {
  return m_job.context().supervisor.is_stopping(m_unit.cleans_up);
}

Task<> UnitExecutor::run() {
  co_await drive_unlisted();
  co_await drive(m_merger.tests(), m_everything);
  while (!is_stopping() && m_merger.has_widened()) {
    Nodes parents = m_merger.take_widened();
    co_await drive(std::move(parents), false);
  }
  while (!is_stopping()) {
    Nodes failed = m_merger.retry();
    if (failed.empty()) {
      break;
    }
    co_await drive(std::move(failed), false);
  }
  m_merger.close(m_job.context().cancellation());
  for (const Node* group : m_discovery.unlisted()) {
    m_job.due().mark_due(*group);
  }
}

Task<> UnitExecutor::drive_unlisted() {
  while (!is_stopping() && !m_discovery.unlisted().empty()) {
    Nodes due = m_merger.tests();
    std::erase_if(due, [&](const Node* test) { return m_merger.is_done(*test); });
    Batch batch = next_batch(due, false);
    batch.unlisted = m_discovery.unlisted();
    co_await run_batch(std::move(batch));
  }
}

Task<> UnitExecutor::drive(Nodes tests, bool everything) {
  const auto is_done = [&](const Node* test) { return m_merger.is_done(*test); };
  std::size_t limit = tests.size();
  for (int early_ends = 0; !is_stopping() && !tests.empty(); everything = false) {
    const Nodes offered(tests.begin(),
                        tests.begin() + static_cast<int>(std::min(limit, tests.size())));
    const auto fitting_end =
        tests.begin() + static_cast<int>(m_unit.runner->capacity(offered, everything));
    const auto due_end = std::remove_if(tests.begin(), fitting_end, is_done);
    const Nodes due(tests.begin(), due_end);
    tests.erase(due_end, fitting_end);
    if (due.empty()) {
      continue;
    }
    const Batch batch = next_batch(due, everything && due.size() == tests.size());
    co_await run_batch(batch);
    const auto done = static_cast<std::size_t>(std::ranges::count_if(due, is_done));
    early_ends += done < due.size() ? 1 : 0;
    if (early_ends > k_max_whole_restarts) {
      limit = k_batch_growth * (done + 1);
    }
  }
}

Batch UnitExecutor::next_batch(const Nodes& tests, bool everything) const {
  const RunOptions& options = m_job.context().options;
  const Selection& selection = m_job.context().selection;
  const bool has_quarantine =
      m_job.context().workspace.config().quarantine.reaches(m_job.project().name);
  // A failure in quarantine must not stop the framework, which cannot tell it from another.
  const bool stops = (options.fail_fast || m_unit.fails_fast) && !has_quarantine;
  Batch batch{.command = m_unit.command.value_or(Command()),
              .everything = everything,
              .stop_at_failure = stops && m_merger.is_last_round(),
              .has_quarantine = has_quarantine,
              .seed = m_seed,
              .is_sequel = m_has_launched};
  // Half-finished tests go first and apart, which keeps the runner's filters small.
  std::ranges::copy_if(tests, std::back_inserter(batch.tests),
                       [&](const Node* test) { return m_merger.is_half_done(*test); });
  if (batch.tests.empty()) {
    batch.tests = tests;
  }
  for (const Node* test : batch.tests) {
    m_merger.add_fatal_below(*test, batch.fatal);
    if (selection.skip) {
      add_skipped_below(*test, selection, batch.fatal);
    }
  }
  return batch;
}

Task<> UnitExecutor::drive_each_alone(Nodes tests) {
  for (const Node* test : tests) {
    Nodes alone{test};
    co_await drive(std::move(alone), false);
  }
}

TestProcess::Listener UnitExecutor::listener_for(LazyDiscovery::Round& round,
                                                 bool& has_started_any) {
  return {.on_start =
              [this, &has_started_any](const Node& test) {
                has_started_any = true;
                m_merger.note_start(test);
              },
          .on_end =
              [this, &round](const Node& test, TestResult result) {
                // A wanted test that ran under another test's filter has yet to run in full.
                if (round.batch.everything || is_within_any(test, round.asked) ||
                    !m_merger.is_wanted(test)) {
                  take_end(test, std::move(result));
                }
              },
          .on_listing = std::bind_front(&LazyDiscovery::take, &m_discovery, std::ref(round)),
          .on_more = std::bind_front(&LazyDiscovery::take_more, &m_discovery, std::ref(round)),
          .on_listing_end = std::bind_front(&LazyDiscovery::end_listing, &m_discovery),
          .on_group_failure = std::bind_front(&LazyDiscovery::take_failure, &m_discovery),
          .on_adoption = std::bind_front(&LazyDiscovery::adopt, &m_discovery, std::ref(round))};
}

void UnitExecutor::take_end(const Node& test, TestResult result) {
  if (m_unit.owns_process && &test == &top_level_test(*m_unit.tests.front())) {
    m_owners_result = std::move(result);
  } else {
    m_merger.take(test, std::move(result));
  }
}

void UnitExecutor::charge_owner(TestResult fault) {
  if (std::optional<TestResult> own = std::exchange(m_owners_result, std::nullopt)) {
    own->output += fault.output;
    fault.output = own->output;
    fault.duration = own->duration;
    if (is_bad(own->verdict) && fault.reason != Reason::timeout) {
      fault = std::move(*own);
    }
  }
  m_merger.take(top_level_test(*m_unit.tests.front()), std::move(fault));
}

void UnitExecutor::release_owner() {
  if (std::optional<TestResult> own = std::exchange(m_owners_result, std::nullopt)) {
    m_merger.take(top_level_test(*m_unit.tests.front()), std::move(*own));
  }
}

Task<> UnitExecutor::run_batch(Batch batch) {
  LazyDiscovery::Round round(batch);
  bool has_started_any = false;
  TestProcess process(m_job, m_unit, batch, listener_for(round, has_started_any));
  const std::size_t before = progress();
  const ProcessOutcome end = co_await launch_batch(m_job, m_unit, batch, process);
  if (process.recipe()) {
    m_last_recipe = process.recipe();
  }
  m_has_launched = true;
  take_last_words(process, end);

  // What to tell the tests that it never got to.
  std::string why;
  if (const auto* failure = std::get_if<outcome::NotStarted>(&end)) {
    why = failure->why;
    if (before == 0 && m_discovery.refuse(why)) {
      co_return;
    }
  } else if (const auto* hang = std::get_if<outcome::Hung>(&end)) {
    why = co_await charge_hang(process, batch, *hang);
  } else if (const auto* crash = std::get_if<outcome::Crashed>(&end)) {
    why = crash->how + " before it ran this test";
    co_await charge_crash(process, batch, *crash);
  } else {
    const auto* completed = std::get_if<outcome::Completed>(&end);
    if (completed != nullptr && (!completed->is_cut_short || progress() == before)) {
      take_completion(process, batch, *completed);
    }
    // A pass does not stand before its process has ended well.
    if (m_owners_result && !is_bad(m_owners_result->verdict)) {
      m_owners_result.reset();
    }
    release_owner();
    co_return;
  }
  release_owner();
  const bool is_stuck = progress() == before;
  if (is_stuck && !is_stopping()) {
    m_discovery.give_up(batch.unlisted, why);
  }
  if (is_stuck && has_started_any && batch.tests.size() > 1) {
    // The filter let a fatal neighbour through. It may not for each test alone.
    co_await drive_each_alone(batch.tests);
  } else if (!is_stopping()) {
    give_up_where_stuck(batch, is_stuck, why);
  }
}

/// For what a process has printed that no result would show.
void UnitExecutor::take_last_words(TestProcess& process, const ProcessOutcome& end) {
  RunContext& context = m_job.context();
  const auto* completed = std::get_if<outcome::Completed>(&end);
  const bool is_interrupted = context.supervisor.is_stopping(true);
  if ((is_interrupted || (completed != nullptr && completed->fault.empty())) &&
      !context.options.repetition) {
    if (const std::string text = process.stray_output(); !trim(text).empty()) {
      context.observer.on_stray_output(*m_unit.group, text,
                                       is_interrupted || process.has_failure());
    }
  }
  const Nodes running = is_interrupted ? process.running() : Nodes();
  for (const Node* test : std::views::reverse(running)) {
    TestResult result = context.cancellation();
    result.output = process.errored(*test, result.reason, "").output;
    m_merger.take(*test, std::move(result));
  }
}

void UnitExecutor::take_completion(TestProcess& process, const Batch& batch,
                                   const outcome::Completed& end) {
  const std::string why = "the test process ended without running it";
  if (!end.fault.empty() && m_unit.owns_process) {
    charge_owner(process.errored(*m_unit.group, Reason::crash, end.fault));
  } else if (!end.fault.empty()) {
    const Node& blamed = end.culprit != nullptr ? *end.culprit : *m_unit.group;
    m_discovery.take_failure(blamed, process.errored(blamed, Reason::crash, end.fault));
  } else if (!m_merger.is_last_round() && !end.exit.ok() && process.has_stray_report()) {
    // The failed tests account for the exit code, but a retry may take their failures away.
    m_discovery.take_failure(
        *m_unit.group,
        process.errored(*m_unit.group, Reason::crash,
                        "a sanitizer or the race detector reported a fault outside any test"));
  }
  release_owner();
  for (const Node* test : batch.tests) {
    if (end.declined.empty()) {
      m_merger.take_silence(*test, why);
    } else {
      m_merger.take(*test, m_job.due().left_out(*test, end.declined));
    }
  }
  m_discovery.give_up(batch.unlisted, why);
}

void UnitExecutor::give_up_where_stuck(const Batch& batch, bool is_stuck, const std::string& why) {
  for (const Node* test : batch.tests) {
    if (is_stuck) {
      m_merger.take(*test, TestResult::errored(Reason::not_run, why));
    } else if (m_merger.is_half_done(*test) && ++m_restarts[test] > k_max_restarts) {
      m_merger.take(*test, TestResult::errored(
                               Reason::crash,
                               fmt::format("its subtests ended {} processes, so the rest were not "
                                           "run",
                                           k_max_restarts)));
    }
  }
}

Task<std::string> UnitExecutor::charge_hang(TestProcess& process, const Batch& batch,
                                            const outcome::Hung& hang) {
  const std::string message = "timed out after " + format_duration(process.limit_of(*m_unit.group));
  if (hang.reporting == Reporting::silent) {
    co_await charge_blindly(process, batch, Reason::timeout, message);
    co_return message;
  }
  if (hang.reporting == Reporting::late && process.hung().front() == m_unit.group) {
    co_await find_culprit(process, batch, Reason::timeout, message);
    co_return message;
  }
  for (const Node* node : process.hung()) {
    const bool is_group = node->kind == Kind::group;
    const Node& blamed = is_group && hang.culprit != nullptr ? *hang.culprit : *node;
    charge(blamed, process.errored(
                       blamed, Reason::timeout,
                       is_group ? "timed out outside any test"
                                : "timed out after " + format_duration(process.limit_of(*node))));
  }
  co_return "the test process hung before it ran this test";
}

Task<> UnitExecutor::charge_crash(TestProcess& process, const Batch& batch,
                                  const outcome::Crashed& crash) {
  const std::string& how = crash.how;
  if (crash.has_only_failed) {
    co_await drive_each_alone(batch.tests);
    const auto has_failed = [&](const Node* test) { return m_merger.has_failed(*test); };
    if (std::ranges::none_of(batch.tests, has_failed) && !is_stopping()) {
      charge(*m_unit.group, process.errored(*m_unit.group, Reason::crash,
                                            how + ", but none of its tests fails alone"));
    }
    co_return;
  }
  if (crash.reporting == Reporting::silent) {
    co_await charge_blindly(process, batch, Reason::crash, how);
    co_return;
  }
  if (crash.reporting == Reporting::late) {
    co_await find_culprit(process, batch, Reason::crash, how);
    co_return;
  }
  Nodes suspects = crash.culprit != nullptr ? Nodes{crash.culprit} : process.running();
  if (batch.tests.size() == 1 && std::ranges::count(suspects, batch.tests[0]) > 0) {
    suspects = batch.tests;
  }
  if (suspects.empty()) {
    charge(*m_unit.group, process.errored(*m_unit.group, Reason::crash, how + " outside any test"));
  } else if (suspects.size() == 1) {
    charge(*suspects[0], process.errored(*suspects[0], Reason::crash, how));
  } else {
    const std::size_t charges = m_charges;
    const std::string message = fmt::format(
        "{} while {} ran together, but none of them ends it alone", how, labels_of(suspects));
    std::erase_if(suspects, [&](const Node* test) { return !m_merger.is_wanted(*test); });
    co_await drive_each_alone(std::move(suspects));
    if (m_charges == charges && !is_stopping()) {
      charge(*m_unit.group, process.errored(*m_unit.group, Reason::crash, message));
    }
  }
}

/// When a program does not say what it is running, only a test that ran alone can be charged.
Task<> UnitExecutor::charge_blindly(TestProcess& process, const Batch& batch, Reason reason,
                                    std::string message) {
  if (batch.tests.size() == 1) {
    charge(*batch.tests[0], process.errored(*batch.tests[0], reason, std::move(message)));
    co_return;
  }
  const std::size_t charges = m_charges;
  co_await drive_each_alone(batch.tests);
  if (m_charges == charges && process.is_out_of_time() && !is_stopping()) {
    charge(*m_unit.group, process.errored(*m_unit.group, reason, std::move(message)));
  } else if (m_charges == charges && reason == Reason::crash && !is_stopping()) {
    charge(*m_unit.group, process.errored(*m_unit.group, reason,
                                          message + ", but none of its tests ends it alone"));
  }
}

/// Runs each test that was unfinished alone. If that finds nothing, it runs the rest in halves,
/// each of which comes back here if it goes wrong.
Task<> UnitExecutor::find_culprit(TestProcess& process, const Batch& batch, Reason reason,
                                  std::string message) {
  Nodes rest = batch.tests;
  std::erase_if(rest, [&](const Node* test) { return m_merger.is_done(*test); });
  if (batch.tests.size() == 1 && !rest.empty()) {
    charge_lone_test(process, *rest.front(), reason, message);
    co_return;
  }
  const std::size_t charges = m_charges;
  const auto others = std::ranges::stable_partition(
      rest, [&](const Node* test) { return process.is_unfinished(*test); });
  Nodes suspects(rest.begin(), others.begin());
  const auto middle = others.begin() + std::ssize(others) / 2;
  std::vector<Nodes> halves{{others.begin(), middle}, {middle, others.end()}};
  if (suspects.size() > k_max_suspects) {
    const auto cut = suspects.begin() + std::ssize(suspects) / 2;
    halves.insert(halves.begin(), {{suspects.begin(), cut}, {cut, suspects.end()}});
    suspects.clear();
  }
  co_await drive_each_alone(std::move(suspects));
  for (Nodes& half : halves) {
    if (m_charges == charges) {
      co_await drive(std::move(half), false);
    }
  }
  if (m_charges == charges && !is_stopping()) {
    charge(*m_unit.group,
           process.errored(
               *m_unit.group, reason,
               message + (rest.empty() ? " outside any test" : ", but no test does that alone")));
  }
}

void UnitExecutor::charge_lone_test(TestProcess& process, const Node& test, Reason reason,
                                    const std::string& message) {
  const bool follows = m_merger.progress() == m_progress_at_lone_end && process.running().empty();
  m_lone_ends = follows ? m_lone_ends + 1 : 1;
  charge(test, process.errored(test, reason, message));
  m_progress_at_lone_end = m_merger.progress();
  if (m_lone_ends < k_max_lone_ends) {
    return;
  }
  const std::string why = fmt::format("{} for each of {} tests in a row, so the rest were not run",
                                      message, m_lone_ends);
  for (const Node* other : m_merger.tests()) {
    m_merger.take(*other, TestResult::errored(Reason::not_run, why));
  }
}

void UnitExecutor::charge(const Node& node, TestResult result) {
  ++m_charges;
  if (m_unit.owns_process && (node.kind == Kind::group || m_owners_result)) {
    charge_owner(std::move(result));
    return;
  }
  // A test that has its result and ran again cannot take another.
  const Node* blamed = &node;
  while (m_merger.is_done(*blamed)) {
    blamed = blamed->parent;
  }
  const std::string why = fmt::format("{} never got to it: {}", blamed->label, result.message);
  if (blamed->kind == Kind::group) {
    m_discovery.take_failure(*blamed, std::move(result));
  } else {
    m_merger.take(*blamed, std::move(result));
  }
  if (blamed == m_unit.group || m_merger.is_wanted(*blamed)) {
    return;
  }
  for (const Node* test : m_merger.tests()) {
    if (test != blamed && test->is_within(*blamed)) {
      m_merger.take(*test, TestResult::errored(Reason::not_run, why));
    }
  }
}

}  // namespace assay
