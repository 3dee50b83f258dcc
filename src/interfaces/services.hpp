// What the engine lends build systems and frameworks: facts about the run and the project, and a
// supervised way to run tools. Nothing here selects a test or gives it a verdict.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/async/task.hpp"
#include "base/fs/file_index.hpp"
#include "base/fs/files.hpp"
#include "base/lease.hpp"
#include "base/text/excerpt.hpp"
#include "model/changes/inputs.hpp"
#include "model/run/run_observer.hpp"
#include "model/run/run_options.hpp"
#include "model/run/selection.hpp"
#include "model/tree/id.hpp"

namespace assay {

class Cancellation;
class Session;
class SessionRecipe;

/// The unit of the tree and of the store: it has one root node.
struct Project {
  ProjectName name;
  std::string label;
  /// The file that defines it, such as go.mod. Absolute if it lies above the workspace.
  std::string manifest;
  /// The files to scan.
  Strings sources;
  bool has_tests = true;
  /// It has no tests, but a run fails if it does not build. It is only shown then.
  bool only_builds = false;
  /// It may have benchmarks that scanning does not find.
  bool hides_benchmarks = false;
  /// The file that makes it a part of something larger, as a solution does. Empty if none does.
  std::string listed_in;
};

/// Shared by all projects of a run.
class RunServices {
 public:
  struct Facts {
    FileIndex& files;
    const Environment& environment;
    const Selection& selection;
    RunOptions options;
    std::string users_root;
    int parallelism = 1;
    std::function<std::string(const Node&)> profile_path;
  };

  explicit RunServices(Facts facts) : m_facts(std::move(facts)) {}
  virtual ~RunServices() = default;

  /// The workspace, as an absolute path without links.
  [[nodiscard]] const std::string& root() const { return m_facts.files.root(); }
  /// The one that the user works in, of which `root` may be another revision.
  [[nodiscard]] const std::string& users_root() const { return m_facts.users_root; }
  [[nodiscard]] FileIndex& files() const { return m_facts.files; }
  [[nodiscard]] const Environment& environment() const { return m_facts.environment; }
  [[nodiscard]] Purpose purpose() const { return m_facts.selection.purpose; }
  /// With the configuration's timeout and jobs, if none were given.
  [[nodiscard]] const RunOptions& run_options() const { return m_facts.options; }
  [[nodiscard]] int parallelism() const { return m_facts.parallelism; }
  /// Whether the selection takes in a folder with all that is in it.
  [[nodiscard]] bool selects_whole(const std::string& folder) const {
    return m_facts.selection.takes_whole(folder);
  }
  /// Whether a selector names a folder, or something in it.
  [[nodiscard]] bool points_into(const std::string& folder) const {
    return m_facts.selection.points_into(folder);
  }
  /// Such a selection can match tests that no source shows.
  [[nodiscard]] bool selects_by_name() const {
    return m_facts.selection.grep || !m_facts.selection.tags.empty();
  }
  /// Where a benchmark's profile is kept until its next.
  [[nodiscard]] std::string profile_path(const Node& benchmark) const {
    return m_facts.profile_path(benchmark);
  }

  /// The run is ending early. Tools no longer start, and their failures mean nothing.
  [[nodiscard]] virtual bool is_stopping() const = 0;
  /// A path that nothing else uses, in a folder that goes with the run.
  virtual std::string scratch_path(std::string_view name) = 0;

  /// Runs a build tool or a query.
  virtual Task<Result<Exit>> run_tool(const Command& command, OutputSinks sinks) = 0;
  /// For one that serves the tests until `end` is requested.
  virtual Task<Result<Exit>> run_until(const Command& command, OutputSinks sinks,
                                       Cancellation& end) = 0;
  /// As `run_tool`, keeping its output. A `limit` that is not zero stops it after that time.
  virtual Task<Captured> capture(const Command& command, Duration limit) = 0;
  /// The answer to a query, which holds until `inputs` changes. A process that serves many runs
  /// calls `ask` only then.
  virtual Task<Captured> cached_query(std::string query, Hash inputs,
                                      std::function<Task<Captured>()> ask) = 0;
  /// Lends a session. It is stopped after `limit`, with the run, or if the query fails.
  virtual Task<Result<>> query_session(std::shared_ptr<const SessionRecipe> recipe, Duration limit,
                                       std::function<Task<Result<>>(Session&)> ask) = 0;
  /// Bounds how many builds go on at once.
  virtual Task<Lease> build_slot() = 0;
  /// Waits until no other assay process is working on a folder.
  virtual Task<Lease> lock(std::string folder) = 0;

  /// Hashes the inputs of a build that began at `since`; those that changed later count as
  /// unknown. Files that `earlier` knows are not read again.
  virtual Task<InputRecord> fingerprint(std::vector<Input> inputs, WallTime since,
                                        const InputRecord& earlier) = 0;
  /// After the build: marks as unknown the inputs that have changed since their fingerprint.
  virtual Task<> recheck(InputRecord& record) = 0;

 private:
  Facts m_facts;
};

/// What some tests did in a process that has ended in good order.
struct ProcessTrace {
  Nodes tests;
  /// What they opened or looked for, as absolute paths.
  Strings reads;
  /// The names of the variables that they read.
  Strings variables;
  /// With `records_coverage`. Regions need no order, and a file's other regions may have come in
  /// any trace of the project.
  std::optional<std::vector<FileCoverage>> coverage;
  /// See `CoverageRecord`.
  bool is_per_test = false;
  bool counts = true;
  bool starts_programs = false;
};

/// One project in one run.
class ProjectContext {
 public:
  struct Facts {
    const Project& project;
    const Node& root;
    Settings settings;
    bool records_coverage = false;
    bool records_per_test = false;
    bool run_has_focus = false;
  };

  ProjectContext(RunServices& services, Facts facts)
      : m_services(services), m_facts(std::move(facts)) {}
  virtual ~ProjectContext() = default;

  [[nodiscard]] RunServices& services() const { return m_services; }
  [[nodiscard]] const Project& project() const { return m_facts.project; }
  [[nodiscard]] const Node& root() const { return m_facts.root; }
  [[nodiscard]] const Settings& settings() const { return m_facts.settings; }
  /// The run ends with the list of tests: none is run.
  [[nodiscard]] bool only_discovers() const { return m_services.run_options().only_discover; }
  /// Because that was asked for, or to renew what `--affected` goes by.
  [[nodiscard]] bool records_coverage() const { return m_facts.records_coverage; }
  /// The coverage is to tell the tests apart.
  [[nodiscard]] bool records_per_test() const { return m_facts.records_per_test; }
  /// Whether a focused test of its ecosystem is selected, in any project.
  [[nodiscard]] bool run_has_focus() const { return m_facts.run_has_focus; }

  /// Whether every test of it is to run, whatever has changed.
  [[nodiscard]] virtual bool runs_whole() const = 0;
  /// The tests that the user's selection reaches before a build. Nothing if it takes the whole
  /// project, or could reach tests that only a build would show.
  [[nodiscard]] virtual std::optional<Nodes> narrowed_to() const = 0;
  /// A folder of the project's own that lasts between runs. It may not exist yet.
  [[nodiscard]] virtual std::string state_folder() const = 0;
  /// Another, outside the workspace, for files that its tools could take for sources or tests.
  [[nodiscard]] virtual std::string cache_folder() const = 0;
  /// The tests and groups that the user asked for by their own id or line, once they are listed.
  [[nodiscard]] virtual Nodes named() const = 0;

  /// Shows a step such as "building" for as long as the lease lives.
  virtual Lease show(std::string_view step) = 0;
  virtual void warn(std::string_view message) = 0;
  virtual void offer(const SuggestedFix& fix) = 0;
  /// For a step outside the engine's sight in which the project's code runs, as when it is
  /// configured. What is opened while the lease lives counts as opened by its tests.
  virtual Task<Lease> observe() = 0;
  /// For a test command that builds first: from its start, until its first test is about to load.
  virtual Task<> observe_late_build() = 0;
  virtual Task<> take_late_build() = 0;
  /// Takes what some tests read and reached.
  virtual void record(ProcessTrace trace) = 0;

 private:
  RunServices& m_services;
  Facts m_facts;
};

}  // namespace assay
