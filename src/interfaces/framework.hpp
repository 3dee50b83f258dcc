// What a test framework must implement: `scan` and `open`, `list` and `launch`, and a `Decoder`.
//
// It gives commands as data and turns bytes into events. The engine runs the commands, finds
// each event's node, and decides what a crash, a hang, a silence or an exit code means. So those
// rules are the same for every framework, and a new one cannot get them wrong.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "interfaces/launch.hpp"
#include "interfaces/listing.hpp"
#include "interfaces/plan.hpp"
#include "interfaces/services.hpp"
#include "model/tree/declaration.hpp"

namespace assay {

namespace syntax {
class Memory;
}

/// Something that a build has made, and that holds tests. An ecosystem derives its own kind.
struct Program {
  virtual ~Program() = default;

  /// Its node below the project. Without a key, its tests lie directly below the project.
  NodeInfo node;
  /// Starts it with the project's own flags and variables.
  Command command;
  /// Among programs that list their tests as they load, it starts when the others have ended.
  bool runs_last = false;
  /// False for one that this build has left out. It keeps the tests that are known.
  bool is_built = true;
  /// Why it could not be built, though others of its project were.
  Problem problem;
};

/// Runs batches of tests.
class Runner {
 public:
  virtual ~Runner() = default;

  /// How to run a batch. `events` lives until the launch has ended.
  virtual Result<Launch> launch(const Batch& batch, EventSink& events) = 0;

  [[nodiscard]] virtual Traits traits() const { return {}; }
  /// How many of the leading tests fit in one batch; at least one.
  [[nodiscard]] virtual std::size_t capacity(const Nodes& tests, bool /*everything*/) const {
    return tests.size();
  }
  /// What `EventSink::test` knows the tests by, if not by the handles of their listing.
  [[nodiscard]] virtual std::optional<std::vector<TestName>> names(const Batch& /*batch*/) const {
    return std::nullopt;
  }
  /// Finds the message and the location of a result in its output.
  virtual void explain(const Node& /*node*/, TestResult& /*result*/) const {}
};

/// A framework's part in one run of one program. The engine calls these in the order given.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual Task<> prepare() { co_return; }
  virtual ListingStep list() = 0;
  /// Tells it its node, now that the listing is in the tree. True asks for `list` once more, if
  /// what it gave was kept from an earlier run and may lack some of `selected`.
  virtual bool take_tree(const Node& /*node*/, const std::function<Nodes()>& /*selected*/) {
    return false;
  }
  /// Those of the selected tests that the source focuses or excludes, or that focus bears on.
  [[nodiscard]] virtual std::vector<Marking> markings(const Nodes& /*selected*/) const {
    return {};
  }
  /// `passed_over` are the selected tests that those markings keep from running.
  virtual Task<Plan> plan(Nodes tests, Nodes passed_over) = 0;
  virtual Task<> finish() { co_return; }
};

/// For a program whose tests all run in one way.
class SimpleDriver : public Driver,
                     public Runner,
                     public std::enable_shared_from_this<SimpleDriver> {
 public:
  Task<Plan> plan(Nodes tests, Nodes /*passed_over*/) override {
    co_return Plan::of({.tests = std::move(tests), .runner = shared_from_this()});
  }
};

class Framework {
 public:
  virtual ~Framework() = default;

  /// Adds the declarations of `found.file`. Pure, and called from many threads.
  virtual void scan(FileScan& found, std::string_view text, syntax::Memory* memory) const = 0;
  /// Null for a program that is not its own. Both arguments outlive the driver.
  [[nodiscard]] virtual std::shared_ptr<Driver> open(const Program& program,
                                                     ProjectContext& context) const = 0;
};

}  // namespace assay
