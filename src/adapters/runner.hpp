// The adapter's side of running tests. A Runner only asks its framework for tests and relays what
// it says; the engine decides what a crash, a hang or a silence means.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/command.hpp"
#include "base/result.hpp"
#include "base/task.hpp"
#include "model/node.hpp"

namespace assay {

/// The tests for one process.
struct Batch {
  Nodes tests;
  /// Nodes below `tests` that already have a result, and that are best left out.
  Nodes finished;
  /// Those of `finished` that crash or hang, and must be left out.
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
};

/// One try at a batch. A Runner reports here as things happen.
class Attempt {
 public:
  virtual ~Attempt() = default;

  /// Runs a process under the engine's timeouts.
  virtual Task<Result<Exit>> execute(const Launch& launch) = 0;

  /// The node for a test that the framework has named, which is made if it is new.
  virtual const Node& learn(const Node& parent, const Report& report) = 0;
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
  /// Something went wrong that no test's result accounts for.
  std::string fault;
  /// The test or group that brought the process down, where the framework shows it.
  const Node* culprit = nullptr;
  /// The program does not say which test it is running.
  bool silent = false;
};

class Runner {
 public:
  virtual ~Runner() = default;

  /// How many of the leading tests fit in one batch; at least one.
  [[nodiscard]] virtual std::size_t capacity(const Nodes& tests, bool /*everything*/) const {
    return tests.size();
  }
  virtual Task<Ending> run(const Batch& batch, Attempt& attempt) = 0;
  /// Finds the message and the location of a result in its output.
  virtual void explain(const Node& /*node*/, TestResult& /*result*/) const {}
};

}  // namespace assay
