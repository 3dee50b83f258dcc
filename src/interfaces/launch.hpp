// One try at a batch of tests: what to start, and how it came to its end.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "interfaces/events.hpp"
#include "interfaces/services.hpp"

namespace assay {

/// The tests for one process.
struct Batch {
  Nodes tests;
  /// That of its unit, to which the runner adds its own flags.
  Command command;
  /// See `TestUnit::unlisted`.
  Nodes unlisted;
  /// Nodes below `tests` that crash, hang or are skipped, and must be left out. Other subtests run
  /// again even if they have a result, since later ones may build on them.
  Nodes fatal;
  /// `tests` is all that the group holds, so no filter is needed.
  bool everything = false;
  bool stop_at_failure = false;
  /// A failure may not fail the run, so it must not keep anything else from running.
  bool has_quarantine = false;
  /// Shuffles the tests, so that any of them keep their order when others are left out. Only a
  /// runner that `can_shuffle` gets one.
  std::optional<int> seed;
  /// It goes on with what earlier batches of its round have left.
  bool is_sequel = false;
};

/// What the engine's rules need to know of a framework.
struct Traits {
  /// How its program exits when a test has failed. Any other bad exit is a fault of its own.
  enum class FailureExit : std::uint8_t { one, any_code, unrelated };

  FailureExit failure_exit = FailureExit::one;
  /// Its reports can lag behind its tests, so a test is only blamed for what it does alone.
  bool reports_late = false;
  /// Its program prints its stacks when it is told to quit.
  bool can_dump_stacks = false;
  /// A test's children are paths through it, so what they came to holds only until it runs again.
  bool renews_children = false;
  bool can_shuffle = false;
};

/// The framework has reported the end of its run.
struct Finished {
  /// Something went wrong that no test's result accounts for, and the group that it belongs to.
  std::string fault;
  TestRef culprit = TestRef::none;
  /// Its closing words say that the run has failed.
  bool reports_failure = false;
  /// Its exit code has a meaning of its own that is no fault, such as that all tests were skipped.
  bool explains_exit = false;
  /// What to say of an exit that nothing accounts for, if there is more to say than its code.
  std::string exit_fault;
  /// It gave up part of the way. The rest can go on in another process.
  bool is_cut_short = false;
  /// The project's own code chose to run no test, for this reason.
  std::string declined;
};

/// It has ended without saying so.
struct Vanished {
  /// The test or group that brought it down, where the framework shows it.
  TestRef culprit = TestRef::none;
  /// How it ended, where the exit of a process does not tell.
  std::string how;
  /// It never said which test it was running.
  bool was_silent = false;
  /// Its exit is the one for a failed test, so a test that fails alone accounts for it.
  bool has_only_failed = false;
};

/// The user ended it from a debugger, which says nothing about the code.
struct Abandoned {};

/// The batch goes on in this process, with the same decoder.
struct Continued {
  Command command;
};

/// An `Error` says that no test could be started.
using Conclusion = std::variant<Finished, Vanished, Abandoned, Continued, Error>;

/// Turns what a process prints into events. Its input can be cut at any byte.
class Decoder {
 public:
  virtual ~Decoder() = default;

  virtual void feed(std::string_view bytes) = 0;
  virtual Conclusion finish(const Exit& exit) = 0;
};

struct ProcessLaunch {
  Command command;
  std::shared_ptr<Decoder> decoder;
  /// What it leaves running serves later tests, and lives until the project's end.
  bool starts_services = false;
  /// Gets the process id, if the command is held.
  std::function<void(int)> on_held;
  /// Reads what the process has left, such as its coverage, if it has `Finished`.
  std::function<Task<>()> collect;
  /// Its first word is the test program itself, so it may be a fork of an earlier start of that.
  bool may_fork = false;
  /// In a repeated run, the reaper of an earlier round may start it.
  bool may_restart = false;
};

/// Offers a session's held process, and waits until its debugger is ready or the session ends.
using AwaitDebugger = std::function<Task<>(DebugTarget, std::function<bool()> is_attached)>;

/// For a framework that takes its orders over a socket.
struct SessionLaunch {
  std::shared_ptr<const SessionRecipe> recipe;
  std::function<Task<Conclusion>(Session&, const AwaitDebugger&)> converse;
  /// After the session has been given back, however it ended.
  std::function<Task<>()> collect;
};

/// For one that spreads a batch over sessions that it borrows, and keeps its own time limits.
struct BorrowingLaunch {
  std::function<Task<Conclusion>()> run;
};

using Launch = std::variant<ProcessLaunch, SessionLaunch, BorrowingLaunch>;

}  // namespace assay
