// The adapter's side of running tests. A Runner only asks its framework for tests and relays what
// it says; the engine decides what a crash, a hang or a silence means.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "base/async/task.hpp"
#include "base/process/command.hpp"
#include "base/result.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

class Session;
class SessionRecipe;

/// The tests for one process.
struct Batch {
  Nodes tests;
  /// See `TestUnit::unlisted` and `Attempt::listed`.
  Nodes unlisted;
  /// Nodes below `tests` that crash or hang, and must be left out. Other subtests run again even if
  /// they have a result, since later ones may build on them.
  Nodes fatal;
  /// `tests` is all that the group holds, so no filter is needed.
  bool everything = false;
  bool stop_at_failure = false;
};

struct Launch {
  Command command;
  ByteSink on_output;
  /// The program prints its stacks when it is told to quit.
  bool can_dump_stacks = false;
  /// What it leaves running serves later tests, and lives until the job ends.
  bool starts_services = false;
  /// Gets the process id, if the command is held.
  std::function<void(int)> on_held;
};

/// What becomes of a runner's account of a group.
struct ListingReply {
  /// The node for each listing, parents first. Null for one that this run cannot place.
  Nodes nodes;
  /// The positions in `nodes` of the tests to run now, and of the groups to list next.
  std::vector<std::size_t> wanted;
};

/// What some tests did in a process that has ended in good order.
struct ProcessTrace {
  Nodes tests;
  /// What they opened or looked for, as absolute paths.
  Strings reads;
  /// With `ProjectContext::records_coverage`. Regions need no order, and a file's other regions may
  /// have come in any trace of the job.
  std::optional<std::vector<FileCoverage>> coverage;
  /// See `CoverageRecord`.
  bool is_per_test = false;
  bool counts = true;
  bool starts_programs = false;
};

/// One try at a batch. A Runner reports here as things happen.
class Attempt {
 public:
  virtual ~Attempt() = default;

  /// Runs a process under the engine's timeouts.
  virtual Task<Result<Exit>> execute(const Launch& launch) = 0;

  /// Instead of `execute`: borrows a session of the runner's recipe, under the same timeouts.
  virtual Task<Result<Session*>> open() = 0;
  /// Gives the session back, or ends it if it is not `sound`. Returns how it had ended, if it had.
  virtual Task<std::string> close(bool sound) = 0;

  /// Takes the complete account of a group. Occurrences are left to the engine.
  virtual ListingReply listed(const Node& group, std::vector<ListedNode> children) = 0;
  /// A group could not be listed, or failed outside its tests.
  virtual void broke(const Node& group, TestResult result) = 0;
  /// The framework gives what a test or a group does now this much time; zero lifts the limit. If
  /// the framework cannot keep to that itself, the engine stops it.
  virtual void limit(const Node& node, Duration duration) = 0;
  /// While a runner waits for a host to start, no time counts.
  virtual void set_waiting(bool waiting) = 0;
  virtual void ran_in(const EditorVersion& host) = 0;
  /// Says that the process waits for a debugger.
  virtual void offer(const DebugTarget& target) = 0;
  /// Offers the session's `held_process`, and waits until its debugger is ready or the session
  /// ends.
  virtual Task<> hand_over(DebugTarget target, std::function<bool()> is_attached) = 0;

  /// The node for a test that the framework has named, which is made if it is new.
  virtual const Node& learn(const Node& parent, const NodeInfo& report) = 0;
  /// Makes a test that is about to start one of the batch, as the selection may have meant it.
  virtual void adopt(const Node& test) = 0;
  /// Takes out tests whose names are computed, and that a complete run no longer has.
  virtual void withdraw(const Nodes& tests) = 0;
  virtual void started(const Node& test) = 0;
  /// A paused test waits for its turn: it cannot crash or hang.
  virtual void paused(const Node& test) = 0;
  virtual void resumed(const Node& test) = 0;
  /// `test` is null for output that belongs to no test.
  virtual void output(const Node* test, std::string_view bytes) = 0;
  /// The engine adds the duration and the output.
  virtual void ended(const Node& test, TestResult result) = 0;
};

struct Ending {
  /// An error if the process never started.
  Result<Exit> exit;
  /// The framework reported the end of its run.
  bool orderly = false;
  /// An orderly run that the framework gave up part of the way. The rest can go on in another.
  bool cut_short = false;
  /// How it ended, where the exit of a process does not tell.
  std::string how;
  /// Something went wrong that no test's result accounts for.
  std::string fault;
  /// The test or group that brought the process down, where the framework shows it.
  const Node* culprit = nullptr;
  /// The program does not say which test it is running.
  bool silent = false;
  /// Its reports can lag behind its tests, so a test is only blamed for what it does alone.
  bool unsure = false;
  /// The user ended it from a debugger, which says nothing about the code.
  bool abandoned = false;
};

class Runner {
 public:
  virtual ~Runner() = default;

  /// How many of the leading tests fit in one batch; at least one.
  [[nodiscard]] virtual std::size_t capacity(const Nodes& tests, bool /*everything*/) const {
    return tests.size();
  }
  /// For a runner that talks to a session.
  [[nodiscard]] virtual std::shared_ptr<const SessionRecipe> recipe() const { return nullptr; }

  virtual Task<Ending> run(const Batch& batch, Attempt& attempt) = 0;
  /// Finds the message and the location of a result in its output.
  virtual void explain(const Node& /*node*/, TestResult& /*result*/) const {}
};

}  // namespace assay
