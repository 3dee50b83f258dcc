// A build system finds projects, and builds their test programs.
//
// It says what a build depends on, but does not judge whether the last one is still current. The
// engine does, in one place, so that no ecosystem can test old code by a rule of its own.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "interfaces/framework.hpp"
#include "model/doctor_line.hpp"
#include "model/run/left_out.hpp"

namespace assay {

/// A program, as its framework has opened it.
struct OpenProgram {
  std::shared_ptr<const Program> program;
  std::shared_ptr<Driver> driver;
  Listing listing;
  /// Set once the listings are in the tree.
  const Node* node = nullptr;
};

/// For a build system that keeps its own register of tests and says how they run, as CTest does.
/// Without one, each program's driver plans its own tests.
class TestRegistry {
 public:
  virtual ~TestRegistry() = default;

  /// Brings a program's own listing into line with the register.
  virtual void reconcile(OpenProgram& program) = 0;
  /// Tests that only depend on the sources through what was built for them, each with a hash of
  /// that. The project's root stands for all that was built.
  virtual Task<std::vector<std::pair<const Node*, Hash>>> products(
      std::span<const OpenProgram> programs) = 0;
  virtual Task<Plan> plan(Nodes tests) = 0;
  /// After the last of those tests.
  virtual Task<> finish(Nodes tests) = 0;
};

using Programs = std::vector<std::shared_ptr<const Program>>;

/// What comes of building one project.
struct Built {
  BuildRecord record;
  Programs programs;
  /// With one, the programs are not looked at.
  Problem problem;
  /// Its inputs are only those that are known. So the engine notes what the build opens, and takes
  /// any change in the repository for a reason to build again.
  bool reads_anything = false;
  /// The command of its tests builds too, so nothing shows beforehand what a change does to them.
  bool builds_late = false;
  /// Gives the record anew once that command has made its first builds, which it tells by
  /// `ProjectContext::take_late_build`. It may be empty.
  std::function<Task<BuildRecord>()> record_late_build;
  /// Files that it has made and its tests load, as absolute paths.
  Strings outputs;
  std::shared_ptr<TestRegistry> registry;
  /// Explains a selected test that the source suggests and no program has.
  std::string (*why_absent)(const Node&) = nullptr;
};

/// All that a build depends on.
struct BuildKey {
  /// Flags, variables and tools. With `k_no_hash`, the last build is not used again.
  Hash recipe = k_no_hash;
  /// If they are known before a build. Otherwise those that the last one recorded are checked.
  std::optional<std::vector<Input>> inputs;
};

/// A project whose last build is not current.
struct BuildOrder {
  ProjectContext* context = nullptr;
  BuildRecord last;
  /// The state of the key's inputs, if it has any.
  InputRecord inputs;
  /// For inputs that are only learned on the way: false if `--since` shows nothing to do.
  std::function<Task<bool>(const InputRecord&)> is_needed;
  /// The project's tests start at once, while others still build. It may be left uncalled for a
  /// project that is not needed.
  std::function<void(Built)> deliver;
};

/// Builds a group of projects in one run.
class Builder {
 public:
  virtual ~Builder() = default;

  /// An error refuses the project.
  virtual Task<Result<BuildKey>> key(ProjectContext& context, const BuildRecord& last) = 0;
  /// For a key with a recipe: the programs of a build that is current. Nothing if they are gone.
  virtual Task<std::optional<Built>> reuse(ProjectContext& /*context*/,
                                           const BuildRecord& /*last*/) {
    co_return std::nullopt;
  }
  /// Called once, even with no orders.
  virtual Task<> build(std::vector<BuildOrder> orders) = 0;
};

/// A program that a project needs.
struct Tool {
  std::string name;
  /// A command that prints its version; the first word is its path.
  Strings version_command;
};

/// Only `builder` may start a process: the rest serves `list` and `doctor`, which run no code.
class BuildSystem {
 public:
  virtual ~BuildSystem() = default;

  /// Whether a file of this name marks the folder of a project, or of several.
  [[nodiscard]] virtual bool is_manifest(std::string_view name) const = 0;
  /// Finds at least the projects that the selection reaches.
  [[nodiscard]] virtual std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                                    const Settings& settings) const = 0;
  /// The programs that its projects need, or why they cannot be used.
  [[nodiscard]] virtual Result<std::vector<Tool>> tools(const Environment& environment) const = 0;
  /// Facts about a project for `assay doctor`.
  [[nodiscard]] virtual std::string describe(const Project& project, FileIndex& files,
                                             const Settings& settings) const = 0;
  /// Takes any lock that the group's builds need. An error refuses all of its projects.
  [[nodiscard]] virtual Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const = 0;

  // The rest is optional.

  /// Projects of one group are built together.
  [[nodiscard]] virtual std::string group_of(const ProjectContext& context) const {
    return context.root().id;
  }
  /// The projects that a file lists, if it is one that stands for them, as a solution does.
  [[nodiscard]] virtual Strings projects_in(FileIndex& /*files*/,
                                            const std::string& /*file*/) const {
    return {};
  }
  /// What else `assay doctor` should say of a project. The topics are left empty.
  [[nodiscard]] virtual std::vector<DoctorLine> examine(const Project& /*project*/,
                                                        FileIndex& /*files*/,
                                                        const Settings& /*settings*/,
                                                        const Environment& /*environment*/) const {
    return {};
  }
  /// What looks like tests of its ecosystem among `paths`, and is run by none of its `projects`.
  [[nodiscard]] virtual std::vector<LeftOut> left_out(
      FileIndex& /*files*/, const Strings& /*paths*/,
      const std::vector<const Project*>& /*projects*/) const {
    return {};
  }
  /// Where its tools are often installed, for when PATH lacks them.
  [[nodiscard]] virtual Strings usual_folders(const Environment& /*environment*/) const {
    return {};
  }
};

}  // namespace assay
