// Which tests run together, in what order and under what limits. It is all data.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "interfaces/listing.hpp"

namespace assay {

class Debugger;
class Fuzzer;
class Runner;

/// What a unit has of the things that its project shares out, such as devices.
struct Grant {
  Environment variables;
  /// See `Command::processors`.
  std::vector<int> processors;
  Lease held;
};

/// How a process is asked to end when its time is up.
struct TimeoutSignal {
  std::string name;
  Duration grace = std::chrono::seconds(1);

  auto operator<=>(const TimeoutSignal&) const = default;
};

/// Tests that one runner runs, one process at a time.
struct TestUnit {
  /// Takes the blame for what no test can. It defaults to the program's node.
  const Node* group = nullptr;
  Nodes tests;
  /// Selected tests that are not to run, and that the framework leaves out of a whole run itself.
  Nodes passed_over;
  /// Groups whose children the runner lists as it goes. The selected ones then join the unit.
  Nodes unlisted;
  std::shared_ptr<Runner> runner;
  /// It defaults to the program's.
  std::optional<Command> command;
  /// They must exist when it starts.
  Strings required_files;

  /// The project's own limit for each test. Zero is no limit.
  std::optional<Duration> timeout;
  /// Its limit for each process, from start to exit. Zero is no limit.
  Duration process_timeout{};
  /// Without a name, the engine stops the process in its usual way.
  TimeoutSignal timeout_signal;
  /// Its own number of retries, unless the user gives one.
  int retries = 0;
  /// It has one test, which answers for all that its process does, such as a leak at the exit.
  bool owns_process = false;

  /// Under a plan's `overlap`, the lowest of those that are ready starts first.
  std::size_t rank = 0;
  /// Called when its turn has come. It gives nothing while other units have what this one needs.
  std::function<Result<std::optional<Grant>>()> take_grant;
  /// Units that share a name here never overlap.
  Strings locks;
  int slots = 1;
  /// Nothing else may run beside it.
  bool exclusive = false;
  /// The units of its plan that must end first, by index. They form no cycle.
  std::vector<std::size_t> after;
  /// The tests that set up its fixtures. It does not run if one of them fails.
  Nodes set_up_by;
  /// It undoes earlier work, so it runs even after `--fail-fast` has stopped the rest.
  bool cleans_up = false;
  /// The project's own flags ask for what `--fail-fast` does.
  bool fails_fast = false;

  std::shared_ptr<const Debugger> debugger;
  /// In place of the runner, when the tests are fuzz targets to search.
  std::shared_ptr<Fuzzer> fuzzer;
};

struct Plan {
  std::vector<TestUnit> units;
  /// Results that take no running.
  std::vector<std::pair<const Node*, TestResult>> results;
  /// For the whole program.
  Problem problem;
  /// How many slots its units may fill at once, if the project has a rule of its own.
  std::optional<int> overlap;
  /// The project's own commands around its units. If one fails, so does the project.
  std::vector<Command> before;
  std::vector<Command> after;

  static Plan of(TestUnit unit) {
    Plan plan;
    plan.units.push_back(std::move(unit));
    return plan;
  }
};

/// What the source says of whether a test is to run.
struct Marking {
  /// A focused test, or group, keeps the others of its scope from running.
  struct Focus {
    std::string scope;
    bool is_focused = false;
    /// The framework heeds a focus in this scope, even on a test that is not selected.
    bool is_scope_focused = false;
    /// The failure's message and place, where focus is forbidden.
    std::string objection;
    Location location;
  };

  const Node* test = nullptr;
  /// Outermost first.
  std::vector<Focus> levels;
  /// Why it is skipped. Empty if it is not.
  std::string exclusion;
  /// The same for a flag of the project's. A test that is asked for by itself is then not run.
  std::string filtered;
};

}  // namespace assay
