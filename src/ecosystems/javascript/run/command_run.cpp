#include "ecosystems/javascript/run/command_run.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/javascript/project/build_failure.hpp"
#include "ecosystems/javascript/project/step_record.hpp"
#include "ecosystems/javascript/run/step_nodes.hpp"

namespace assay::javascript {
namespace {

using Breadth = CommandScope::Breadth;

/// Whether a step that holds a framework has failed for the tests that were left out, or for a
/// check.
bool is_for_a_whole_run(const Step& step, Breadth breadth) {
  static const Regex threshold(
      R"((?i)coverage.*(threshold|not meet|not enough)|threshold.*coverage)");
  return threshold.found_in(step.output.text()) ||
         (breadth == Breadth::narrow && step.stage.text.find_first_of("|;") != std::string::npos);
}

/// If one cannot be made, more of the command runs, or a failure ends it as it would without assay.
void raise_flag(const std::string& path) {
  static_cast<void>(write_file(path, ""));
}

}  // namespace

CommandRun::CommandRun(const CommandTests& program, ProjectContext& context, CommandScope& scope,
                       EventSink& events, std::shared_ptr<TestEvents> tests, std::string order,
                       Environment variables)
    : m_program(program),
      m_context(context),
      m_scope(scope),
      m_events(events),
      m_tests(std::move(tests)),
      m_order(std::move(order)),
      m_variables(std::move(variables)),
      m_recipe(std::make_shared<CommandSession>(context, program.node.key)) {
  if (const auto* stages = replay(); stages != nullptr && !stages->empty()) {
    m_recipe->expect(command_of(stages->front()));
  }
}

const std::vector<Stage>* CommandRun::replay() const {
  const bool is_narrowed = m_scope.breadth() != Breadth::whole && !m_scope.awaits_a_step();
  return m_program.replay && is_narrowed ? &*m_program.replay : nullptr;
}

Command CommandRun::command_of(const Stage& stage) const {
  Command command = stage.command;
  for (const auto& [name, value] : m_variables) {
    command.environment[name] = value;
  }
  return command;
}

Task<Conclusion> CommandRun::follow(Session& session) {
  Conclusion conclusion = co_await run_stages(session);
  order_spare(session);
  co_return conclusion;
}

/// The next run is likely to be a narrowed one.
void CommandRun::order_spare(const Session& session) {
  if (!m_program.is_test_script || m_program.skips_builds ||
      m_context.services().run_options().debugging) {
    return;
  }
  const std::vector<Stage> next = m_program.replay
                                      ? *m_program.replay
                                      : read_step_record(m_context).value_or(RecordedSteps()).rest;
  if (!next.empty()) {
    m_recipe->order_spare(session, command_of(next.front()));
  }
}

Task<Conclusion> CommandRun::run_stages(Session& session) {
  m_flags = {join_path(session.folder(), "served"), join_path(session.folder(), "forgiven-")};
  if (const Result<> written = write_file(join_path(session.folder(), "order.json"), m_order);
      !written) {
    co_return written.error();
  }
  co_await m_context.observe_late_build();
  const auto* replayed = replay();
  for (const Stage& stage : replayed != nullptr ? *replayed : m_program.stages) {
    if (m_is_served || m_scope.needs_nothing() ||
        (stage.holds_tests && !m_scope.wants_launch({.stage = stage}))) {
      continue;
    }
    const std::optional<Conclusion> end = co_await run_stage(session, stage);
    if (end) {
      co_return *end;
    }
    if (m_stages.back()->has_failed() && !m_stages.back()->has_files) {
      co_return conclude();
    }
  }
  const bool is_plain = m_variables.empty() && !m_program.skips_builds;
  if (m_program.is_test_script && replayed == nullptr && is_plain && !m_stages.empty() &&
      !m_stages.front()->has_failed()) {
    if (const auto steps = StepLog::flattened(*m_stages.front())) {
      write_step_record(m_context, *steps);
    }
  }
  const std::optional<Conclusion> end = co_await run_members(session);
  co_return end ? *end : conclude();
}

Task<std::optional<Conclusion>> CommandRun::run_members(Session& session) {
  const RunServices& services = m_context.services();
  for (const std::string& member : m_program.members) {
    if (!m_scope.wants_member(member) || has_reached(member)) {
      continue;
    }
    const Result<Stage> stage =
        script_stage(services.files().absolute(member), "test", services.environment());
    if (!stage) {
      co_return stage.error();
    }
    remove_all(m_flags.served);
    m_is_served = false;
    std::optional<Conclusion> end = co_await run_stage(session, *stage);
    if (end) {
      co_return end;
    }
  }
  co_return std::nullopt;
}

bool CommandRun::has_reached(const std::string& member) const {
  return std::ranges::any_of(m_tests->files(),
                             [&](const Node* file) { return is_within(file->key, member); }) ||
         std::ranges::any_of(m_log.steps(), [&](const Step& step) {
           return step.script.starts_with("test") && m_scope.folder_of(step) == member;
         });
}

Task<std::optional<Conclusion>> CommandRun::run_stage(Session& session, Stage stage) {
  Step& step = *m_stages.emplace_back(&m_log.begin(std::move(stage)));
  if (const Result<> started = m_recipe->start(session, command_of(step.stage), step.name);
      !started) {
    co_return started.error();
  }
  while (step.is_running() || !m_peers.empty()) {
    // Only tests have a time limit. A build or a browser takes what it takes.
    if (const bool waits = !m_tests->is_busy() && !has_quiet_peer();
        std::exchange(m_is_waiting, waits) != waits) {
      m_events.emit(event::Waiting{waits});
    }
    const std::optional<Message> message = co_await session.receive();
    if (!message) {
      co_return conclude_crash({m_tests->only_place()});
    }
    // The framework waits for its answer, so it has loaded nothing yet.
    if (message->event["type"].text() == "launch") {
      co_await m_context.take_late_build();
    }
    take(session, *message);
    if (m_crash && (m_crashed_step == nullptr || !m_crashed_step->is_running())) {
      break;
    }
  }
  if (m_crash) {
    co_return conclude_crash(*m_crash);
  }
  co_return std::nullopt;
}

bool CommandRun::has_quiet_peer() const {
  return std::ranges::any_of(m_peers, [](const auto& peer) { return peer.second.is_quiet; });
}

void CommandRun::take(Session& session, const Message& message) {
  switch (message.kind) {
    case Message::Kind::event:
      take_event(session, message.peer, message.event);
      break;
    case Message::Kind::departure:
      take_departure(message.peer);
      break;
    case Message::Kind::output:
      take_output(message.output);
      break;
    case Message::Kind::exit:
      StepLog::end(*m_stages.back(), message.exit.shell_code());
      break;
  }
}

void CommandRun::take_output(std::string_view bytes) {
  m_log.take_output(bytes);
  if (has_quiet_peer() || m_crash) {
    m_events.emit(event::Output{m_tests->only_running_test(), bytes});
  }
}

void CommandRun::take_event(Session& session, int number, const Json& event) {
  Peer& peer = m_peers[number];
  const std::string type = event["type"].text();
  if (m_tests->take(session, number, event)) {
    take_test_event(peer, event);
  } else if (type == "script") {
    StepLog::Script script = m_log.add_script(
        event, m_program, m_flags, [this](const Step& step) { return m_scope.runs(step); });
    peer.script = std::move(script.steps);
    session.send(number, JsonObject().text("text", script.text));
  } else if (type == "step") {
    Step& step = *m_log.find(event["step"].text());
    event["code"].exists() ? StepLog::end(step, event["code"].integer()) : m_log.start(step);
  } else if (type == "exit") {
    peer.code = event["code"].integer();
    m_log.end_script(peer.script, event["code"].integer());
  } else if (type == "launch") {
    peer = {.step = m_log.find(event["step"].text()),
            .is_worker = event["isWorker"].is_true(),
            .is_quiet = event["isQuiet"].is_true()};
    peer.step->mark(&Step::has_launch);
    session.send(number, JsonObject().flag("isWanted", m_scope.wants_launch(*peer.step)));
  } else if (type == "opaque") {
    Step& step = *m_log.find(event["step"].text());
    step.stage.role = Role::runner;
    step.has_launch = false;
    if (m_warnings.insert(event["message"].text()).second) {
      m_context.warn(event["message"].text());
    }
    session.send(number, JsonObject());
  } else if (type == "unwantedFailure" && peer.step != nullptr) {
    peer.step->mark(&Step::has_failure);
  } else if (type == "done") {
    m_is_cut_short = m_is_cut_short || event["cutShort"].is_true();
    for (auto& [other_number, other] : m_peers) {
      other.is_quiet = other.is_quiet && (other.step != peer.step || peer.is_worker);
    }
  }
}

void CommandRun::take_test_event(Peer& peer, const Json& event) {
  const std::string type = event["type"].text();
  if (peer.step == nullptr) {
    return;
  }
  if (type == "broke" || is_one_of(event["verdict"].text(), {"failed", "errored"})) {
    peer.step->mark(&Step::has_failure);
  } else if (type == "output" && event["node"].is_null()) {
    m_log.take_output(event["text"].text());
  }
  if (type != "files") {
    return;
  }
  peer.step->mark(&Step::has_files);
  for (; m_noted_files < m_tests->files().size(); ++m_noted_files) {
    m_scope.note_listed(*m_tests->files()[m_noted_files]);
  }
  if (m_launches.insert(peer.step).second && m_scope.outlasts_failures()) {
    // Later steps may hold selected tests too.
    peer.step->mark(&Step::is_forgiven);
    for (const Step* step = peer.step; step != nullptr; step = step->parent) {
      raise_flag(m_flags.forgiven + step->name);
    }
  }
  // What a step has set up, a later one may take down.
  if (!m_is_served && !m_program.has_set_up && !m_log.has_set_up() &&
      m_scope.is_served(static_cast<int>(m_launches.size()), m_tests->wants_a_file())) {
    m_is_served = true;
    raise_flag(m_flags.served);
  }
}

void CommandRun::take_departure(int number) {
  const Peer peer = std::exchange(m_peers[number], {});
  m_peers.erase(number);
  std::optional<Vanished> crash = m_tests->take_departure(number);
  if (!crash || m_crash) {
    return;
  }
  if (peer.code) {
    crash->how = "the test process " + Exit{*peer.code}.describe();
  } else if (!peer.is_worker) {
    m_crashed_step = peer.step;
  }
  m_crash = std::move(crash);
}

Conclusion CommandRun::conclude_crash(const Vanished& crash) {
  report_steps(m_log, {}, m_scope, *m_tests, m_events);
  Vanished explained = crash;
  if (m_crashed_step != nullptr && m_crashed_step->has_failed()) {
    explained.how = "the test process " + m_crashed_step->describe_end();
  }
  return explained;
}

/// Where the command gives up at a failure, tests that it has not reached still get their verdicts.
bool CommandRun::goes_on(const Step& top) const {
  const Nodes awaited = m_scope.awaited();
  const bool has_more = std::cmp_less(m_launches.size(), m_program.named_launches) ||
                        std::ranges::any_of(awaited, [](const Node* child) {
                          return child->confirmed && child->kind == Kind::group;
                        });
  return m_scope.breadth() == Breadth::whole && top.has_failed() && has_more &&
         m_warnings.empty() && std::ranges::all_of(StepLog::faults_in(top), [](const Step* step) {
           return step->has_files || step->stage.role == Role::check ||
                  step->stage.role == Role::runner;
         });
}

void CommandRun::warn_of_unreached_members() const {
  Strings unreached;
  std::ranges::copy_if(m_program.members, std::back_inserter(unreached),
                       [this](const std::string& member) { return !has_reached(member); });
  if (!unreached.empty()) {
    constexpr std::size_t k_most_named = 5;
    const std::size_t more = unreached.size() - std::min(unreached.size(), k_most_named);
    unreached.resize(unreached.size() - more);
    m_context.warn(
        fmt::format("`{}` does not run the tests of {}{}: to run a package by its own script, "
                    "select its folder",
                    m_stages.front()->stage.text, join(unreached, ", "),
                    more == 0 ? "" : fmt::format(" and {} more", more)));
  }
}

Conclusion CommandRun::conclude() {
  const bool is_whole = m_scope.breadth() == Breadth::whole;
  std::vector<const Step*> faults;
  for (const Step* stage : m_stages) {
    std::ranges::copy(StepLog::faults_in(*stage), std::back_inserter(faults));
  }
  // A threshold that the chosen tests miss is no failure.
  std::erase_if(faults, [&](const Step* step) {
    return !is_whole && step->is_forgiven && is_for_a_whole_run(*step, m_scope.breadth()) &&
           !m_scope.awaits(*step);
  });
  const Step* fault = faults.empty() ? nullptr : faults.front();
  if (fault != nullptr && m_launches.empty()) {
    const std::string how = fmt::format("`{}` {}", fault->stage.text, fault->describe_end());
    if (fault->has_launch) {
      return Error{fmt::format("{} before it had found a test:\n{}", how,
                               trim(printable_block(fault->output.text())))};
    }
    if (fault->stage.role == Role::build ||
        (m_scope.breadth() == Breadth::narrow && fault->stage.role != Role::runner &&
         !m_scope.awaits(*fault))) {
      m_events.emit(event::GroupFailed{
          TestRef::group, build_failure(how, fault->output.text(), fault->stage.command.folder,
                                        m_context.services().root())});
      return Finished{};
    }
  }
  report_steps(m_log, faults, m_scope, *m_tests, m_events);
  if (m_is_cut_short || (!m_stages.empty() && goes_on(*m_stages.front()))) {
    return Finished{.is_cut_short = true};
  }
  m_tests->withdraw_undeclared();
  const bool has_failed = std::ranges::any_of(m_stages, &Step::has_failed);
  event::ListingEnded end{.group = TestRef::group,
                          .is_complete = is_whole && !has_failed && !m_program.has_only_steps};
  std::ranges::copy_if(m_scope.awaited(), std::back_inserter(end.missing), [&](const Node* child) {
    return child->confirmed && m_program.labels.empty() &&
           (fault == nullptr || child->handle != k_gate_handle);
  });
  if (fault != nullptr) {
    end.obstacle =
        TestResult::errored(Reason::not_run, fmt::format("the test script stopped where `{}` {}",
                                                         fault->stage.text, fault->describe_end()));
  } else if (has_failed) {
    // The script stopped at a failed test, ahead of its last checks.
    std::erase_if(end.missing, [](const Node* child) { return child->handle == k_check_handle; });
  }
  m_events.emit(std::move(end));
  if (is_whole && !has_failed) {
    warn_of_unreached_members();
  }
  return Finished{};
}

}  // namespace assay::javascript
