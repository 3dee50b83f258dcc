// The one way from a front end to a run.
//
// The terminal, `watch` and the language server each say what they want as a value, and get events.
// A request carries its own folder and variables, and each opens its workspace afresh, so a process
// that serves many runs gives the same verdicts as one that serves a single run. All that is kept
// between them is sessions, which are used again only while they are as new ones would be.
#pragma once

#include <memory>

#include "engine/run/run.hpp"
#include "engine/workspace/tool_search.hpp"

namespace assay {

struct RunRequest {
  std::string folder;
  Environment environment;
  /// These go over `assay.toml`.
  Config overrides;
  Selection selection;
  RunOptions options;
  /// For a program that was started from a desktop, and so lacks the PATH of the user's shell.
  bool searches_for_tools = false;
  /// For work whose selectors can name what is in no tree, such as a crasher's file.
  bool loads_every_project = false;
};

/// A request, with its workspace open and its projects scanned.
struct LoadedRun {
  std::unique_ptr<Workspace> workspace;
  std::vector<LoadedProject> projects;
  /// With each solution replaced by its projects.
  Selection selection;
  RunOptions options;
};

class Service {
 public:
  /// Running the tests, or other work that needs the same means.
  using Work = std::function<Task<Result<RunOutcome>>(WarmState&, const RunScope&)>;
  static inline const Work k_run_tests = run_tests;

  /// One that `stays_warm` keeps sessions between runs.
  explicit Service(bool stays_warm) : m_warm_state(stays_warm) {}

  /// When it returns, the store has every result.
  Task<Result<RunOutcome>> run(RunRequest request, RunObserver& observer,
                               Cancellation& cancellation, const Work& work = k_run_tests);

  /// The two halves of that, for a front end that needs the trees before or after the run.
  Task<Result<LoadedRun>> load(RunRequest request);
  Task<Result<RunOutcome>> run(LoadedRun& loaded, RunObserver& observer, Cancellation& cancellation,
                               const Work& work = k_run_tests);

  /// Its `close_all` is to be awaited before the service goes.
  SessionPool& sessions() { return m_warm_state.sessions; }

 private:
  WarmState m_warm_state;
  ToolSearch m_tools;
};

}  // namespace assay
