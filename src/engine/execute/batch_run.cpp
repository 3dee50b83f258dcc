#include "engine/execute/batch_run.hpp"

#include "base/fs/paths.hpp"
#include "engine/execute/event_router.hpp"
#include "interfaces/capabilities/debugging.hpp"

namespace assay {
namespace {

class BatchRun {
 public:
  BatchRun(ProjectJob& job, const TestUnit& unit, const Batch& batch, TestProcess& process)
      : m_job(job),
        m_unit(unit),
        m_batch(batch),
        m_process(process),
        m_router(job, unit, batch, process),
        m_traits(unit.runner->traits()) {}

  Task<ProcessOutcome> run() {
    Result<Launch> launch =
        check_required_files().and_then([&] { return m_unit.runner->launch(m_batch, m_router); });
    Conclusion conclusion;
    if (!launch) {
      conclusion = launch.error();
    } else if (auto* process = std::get_if<ProcessLaunch>(&*launch)) {
      conclusion = co_await run_process(*process);
    } else if (const auto* session = std::get_if<SessionLaunch>(&*launch)) {
      conclusion = co_await run_in_session(*session);
    } else {
      conclusion = co_await std::get<BorrowingLaunch>(*launch).run();
    }
    co_return outcome_of(conclusion);
  }

 private:
  [[nodiscard]] Result<> check_required_files() const {
    for (const std::string& file : m_unit.required_files) {
      if (!status_of(join_path(m_batch.command.folder, file))) {
        return fail("its required file {} does not exist", file);
      }
    }
    return {};
  }

  Task<Conclusion> run_process(ProcessLaunch& launch) {
    if (m_unit.debugger) {
      m_unit.debugger->hold(launch, m_router);
    }
    for (;;) {
      const Result<Exit> exit = co_await m_process.execute(launch, m_traits.can_dump_stacks);
      if (!exit) {
        co_return exit.error();
      }
      m_exit = *exit;
      Conclusion conclusion = launch.decoder->finish(*exit);
      if (auto* next = std::get_if<Continued>(&conclusion)) {
        // Nothing would time the next process, or hear it.
        if (m_process.is_stopped()) {
          co_return Vanished{};
        }
        launch.command = std::move(next->command);
        continue;
      }
      // The user has restarted the program, and its output is no longer that of one run.
      if (m_unit.debugger && m_router.tally().has_repeat) {
        co_return Abandoned{};
      }
      if (launch.collect && std::holds_alternative<Finished>(conclusion)) {
        co_await launch.collect();
      }
      co_return conclusion;
    }
  }

  Task<Conclusion> run_in_session(const SessionLaunch& launch) {
    const Result<Session*> session = co_await m_process.open(launch.recipe);
    if (!session) {
      co_return session.error();
    }
    const AwaitDebugger await_debugger = std::bind_front(&TestProcess::hand_over, &m_process);
    Conclusion conclusion = co_await launch.converse(**session, await_debugger);
    // One that has not finished may have more to say, which the next batch would take for its own.
    const auto* finished = std::get_if<Finished>(&conclusion);
    const std::string how =
        co_await m_process.close(finished != nullptr && !finished->is_cut_short);
    if (auto* vanished = std::get_if<Vanished>(&conclusion); vanished != nullptr && !how.empty()) {
      vanished->how = how;
    }
    if (launch.collect) {
      co_await launch.collect();
    }
    co_return conclusion;
  }

  ProcessOutcome outcome_of(const Conclusion& conclusion) {
    const auto* finished = std::get_if<Finished>(&conclusion);
    const auto* vanished = std::get_if<Vanished>(&conclusion);
    const Vanished death = vanished != nullptr ? *vanished : Vanished();
    const Node* culprit = m_router.node_of(finished != nullptr ? finished->culprit : death.culprit);
    const bool was_stopped = !m_process.hung().empty() || m_process.is_spoiled();
    m_process.release_failures(vanished != nullptr && !was_stopped ? culprit : nullptr);

    Supervisor& supervisor = m_job.context().supervisor;
    if (std::holds_alternative<Abandoned>(conclusion) ||
        (m_job.context().options.debugging && vanished != nullptr && m_exit.was_killed())) {
      supervisor.stop(Supervisor::Stop::all);
    }
    if (supervisor.is_stopping(m_unit.cleans_up)) {
      return outcome::Interrupted{};
    }
    if (vanished != nullptr) {
      m_job.note_lost_coverage();
    }
    if (m_process.is_spoiled()) {
      return outcome::Interrupted{};
    }
    if (const auto* error = std::get_if<Error>(&conclusion)) {
      return outcome::NotStarted{error->message};
    }
    Reporting reporting = m_traits.reports_late ? Reporting::late : Reporting::live;
    if (death.was_silent) {
      reporting = Reporting::silent;
    }
    if (!m_process.hung().empty()) {
      return outcome::Hung{culprit, reporting};
    }
    if (finished == nullptr || !m_process.running().empty()) {
      return outcome::Crashed{
          death.how.empty() ? "the test process " + m_exit.describe() : death.how, culprit,
          reporting, death.has_only_failed};
    }
    return outcome::Completed{m_exit, fault_of(*finished, m_exit, m_traits, m_router.tally()),
                              culprit, finished->is_cut_short, finished->declined};
  }

  ProjectJob& m_job;
  const TestUnit& m_unit;
  const Batch& m_batch;
  TestProcess& m_process;
  EventRouter m_router;
  Traits m_traits;
  Exit m_exit;
};

}  // namespace

Task<ProcessOutcome> launch_batch(ProjectJob& job, const TestUnit& unit, const Batch& batch,
                                  TestProcess& process) {
  BatchRun run(job, unit, batch, process);
  co_return co_await run.run();
}

}  // namespace assay
