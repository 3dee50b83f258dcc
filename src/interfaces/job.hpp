// What the engine lends an adapter for a run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fs/file_index.hpp"
#include "base/fs/files.hpp"
#include "base/lease.hpp"
#include "base/text/excerpt.hpp"
#include "interfaces/runner.hpp"
#include "model/changes/inputs.hpp"
#include "model/run/run_options.hpp"
#include "model/run/selection.hpp"
#include "model/tree/id.hpp"

namespace assay {

/// The unit of the tree and of the store: it has one root node.
struct Project {
  ProjectName name;
  std::string label;
  /// The file that defines it, such as go.mod. Absolute if it lies above the workspace.
  std::string manifest;
  /// The files to scan.
  Strings sources;
  bool has_tests = true;
  /// It may have benchmarks that scanning does not find.
  bool hides_benchmarks = false;
  /// The file that makes it a part of something larger, as a solution does. Empty if none does.
  std::string listed_in;
};

class Fuzzer;

/// Services that all of a run's jobs share.
class RunServices {
 public:
  virtual ~RunServices() = default;

  /// The workspace, as an absolute path without links.
  [[nodiscard]] virtual const std::string& root() const = 0;
  /// The one that the user works in, of which `root` may be another revision.
  [[nodiscard]] virtual const std::string& users_root() const = 0;
  [[nodiscard]] virtual Purpose purpose() const = 0;
  [[nodiscard]] virtual const Environment& environment() const = 0;
  virtual FileIndex& files() = 0;
  [[nodiscard]] virtual int parallelism() const = 0;
  /// With the configuration's timeout, if none was given.
  [[nodiscard]] virtual const RunOptions& run_options() const = 0;
  /// The run is ending early. Tools no longer start, and their failures mean nothing.
  [[nodiscard]] virtual bool is_stopping() const = 0;

  /// A path that nothing else uses, in a folder that goes with the run.
  virtual std::string scratch_path(std::string_view name) = 0;
  /// Where a benchmark's profile is kept until its next.
  [[nodiscard]] virtual std::string profile_path(const Node& benchmark) const = 0;

  /// Runs a build tool or a query.
  virtual Task<Result<Exit>> run_tool(const Command& command, OutputSinks sinks) = 0;
  /// As `run_tool`, keeping its output. A `limit` that is not zero stops it after that time.
  virtual Task<Captured> capture(const Command& command, Duration limit) = 0;
  /// The answer to a query, which holds until `inputs` changes. A process that serves many runs
  /// calls `ask` only then.
  virtual Task<Captured> cached_query(std::string query, Hash inputs,
                                      std::function<Task<Captured>()> ask) = 0;
  /// Lends a session for a query. It is stopped after `limit`, with the run, or if the query fails.
  virtual Task<Result<>> query_session(std::shared_ptr<const SessionRecipe> recipe, Duration limit,
                                       std::function<Task<Result<>>(Session&)> ask) = 0;
  /// Bounds how many builds go on at once.
  virtual Task<Lease> build_slot() = 0;
  /// Waits until no other assay process is working on a folder.
  virtual Task<Lease> lock(std::string folder) = 0;

  virtual Task<bool> is_current(const InputRecord& record) = 0;
  /// Hashes the inputs of a build that began at `since`; those that changed later count as
  /// unknown. Files that `earlier` knows are not read again.
  virtual Task<InputRecord> fingerprint(std::vector<Input> inputs, WallTime since,
                                        const InputRecord& earlier) = 0;
  /// After the build: marks as unknown the inputs that have changed since their fingerprint.
  virtual Task<> recheck(InputRecord& record) = 0;
  /// Whether the selection takes in a folder with all that is in it.
  [[nodiscard]] virtual bool selects_whole(const std::string& folder) const = 0;
};

/// Tests that one Runner runs, one process at a time.
struct TestUnit {
  /// Takes the blame for what no test can.
  const Node* group = nullptr;
  Nodes tests;
  /// Groups whose children the runner lists as it goes. The selected ones then join the plan.
  Nodes unlisted;
  /// The project's own limit for each test. Zero is no limit.
  std::optional<Duration> timeout;
  /// Plans that share a name here never overlap.
  Strings locks;
  int slots = 1;
  /// Nothing else may run beside it.
  bool exclusive = false;
  /// It undoes earlier work, so it runs even after `--fail-fast` has stopped the rest.
  bool cleans_up = false;
};

/// One project's part in a run. Each selected test that is left without a result errs.
class ProjectContext {
 public:
  virtual ~ProjectContext() = default;

  [[nodiscard]] virtual const Project& project() const = 0;
  [[nodiscard]] virtual const Settings& settings() const = 0;
  [[nodiscard]] virtual const Node& root() const = 0;
  [[nodiscard]] virtual const Node* child(const Node& parent, const NodeInfo& report) const = 0;
  /// A folder of the project's own that lasts between runs. It may not exist yet.
  [[nodiscard]] virtual std::string state_folder() const = 0;
  /// Another, outside the workspace, for files that its tools could take for sources or tests.
  [[nodiscard]] virtual std::string cache_folder() const = 0;
  /// The job ends with the runner's list of tests: none is run.
  [[nodiscard]] virtual bool only_discovers() const = 0;
  /// Because that was asked for, or to renew what `--affected` goes by.
  [[nodiscard]] virtual bool records_coverage() const = 0;

  /// Shows a step such as "building" for as long as the lease lives.
  virtual Lease show(std::string_view step) = 0;
  virtual void warn(std::string_view message) = 0;
  virtual void offer(const SuggestedFix& offer) = 0;

  virtual Task<std::optional<BuildRecord>> last_build() = 0;
  /// Names the build that the coming results belong to, and remembers it if it is new.
  virtual void use_build(const BuildRecord& build) = 0;
  /// As soon as the inputs are known: false if `--since` shows that the job has nothing to do.
  virtual Task<bool> is_needed(const InputRecord& inputs) = 0;
  /// Before `selected`: tests that only depend on the sources through what was built for them, each
  /// with a hash of that.
  virtual void use_products(const std::vector<std::pair<const Node*, Hash>>& products) = 0;

  /// Gives the runner's complete account of the project.
  virtual void discovered(const std::vector<ListedNode>& tests) = 0;
  /// The tests that the selection reaches in the tree as it is now. It settles nothing.
  [[nodiscard]] virtual Nodes preview() const = 0;
  /// The tests to run. Call it after `discovered`. `why_absent` explains a selected test that the
  /// source suggests and the runner lacks.
  virtual Nodes selected(const std::function<std::string(const Node&)>& why_absent) = 0;

  /// Whether the selection could reach tests of a group that is not listed yet.
  [[nodiscard]] virtual bool may_select(const Node& group) const = 0;
  /// False if `--grep` matches no name in the tree, and the sources show none that is computed.
  [[nodiscard]] virtual bool may_match_names() const = 0;
  /// For a job whose plans list its groups, after the last: no runner has what is still
  /// provisional below the root.
  virtual void leave_out_the_rest() = 0;
  /// Says that a group cannot run as the project or the machine is set up. That is the error of
  /// the whole run if nothing else ran, and otherwise that of the group's tests.
  virtual void refuse(const Node& scope, std::string why) = 0;
  /// Gives every selected test within `scope` this errored result.
  virtual void fail(const Node& scope, const TestResult& result) = 0;
  /// Gives a result to a test that needs no running, such as a disabled one.
  virtual void report(const Node& test, TestResult result) = 0;
  /// Schedules and runs tests, with timeouts, resumption after a crash, and retries.
  virtual Task<> run(Runner& runner, const TestUnit& plan) = 0;
  /// These two hand over what is to run after the adapter has ended. Each batch of the runner is of
  /// one function, and its results bring one sample each.
  virtual void enlist(std::shared_ptr<Runner> runner, const Nodes& benchmarks) = 0;
  virtual void enlist(std::shared_ptr<Fuzzer> fuzzer, const Node& fuzz_target) = 0;
  /// Takes what some tests read and reached.
  virtual void record(ProcessTrace trace) = 0;
  [[nodiscard]] virtual std::optional<Verdict> verdict_of(const Node& test) const = 0;
};

}  // namespace assay
