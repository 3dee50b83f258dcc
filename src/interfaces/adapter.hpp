// An adapter teaches assay one ecosystem. It detects projects, scans files into declarations, and
// carries out jobs. It never touches a process, the store or the terminal: it asks the engine.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fs/file_index.hpp"
#include "interfaces/capabilities/source_rules.hpp"
#include "interfaces/job.hpp"
#include "model/bench/measurement.hpp"
#include "model/doctor_line.hpp"
#include "model/run/left_out.hpp"
#include "model/run/selection.hpp"

namespace assay {

namespace syntax {
class Memory;
}

class Corpus;
class SourceEditor;
struct ReportNameRules;

/// What a project's own files say of its benchmarks.
struct BenchDefaults {
  /// Absolute, or empty.
  std::string baseline;
  std::optional<double> gate;
};

/// A program that a project needs.
struct Tool {
  std::string name;
  /// A command that prints its version; the first word is its path.
  Strings version_command;
};

class Adapter {
 public:
  virtual ~Adapter() = default;

  /// Starts its projects' ids and names its section of `assay.toml`.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// What it looks for, as a phrase: "Go packages with _test.go files".
  [[nodiscard]] virtual std::string_view looks_for() const = 0;
  /// What its users call a project, as in "Run Package".
  [[nodiscard]] virtual std::string_view project_noun() const { return "Package"; }
  [[nodiscard]] virtual std::vector<SettingSpec> settings() const = 0;

  /// Whether a file of this name marks the folder of a project, or of several.
  [[nodiscard]] virtual bool is_manifest(std::string_view name) const = 0;
  /// Finds at least the projects that the selection reaches. Reads files only.
  [[nodiscard]] virtual std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                                    const Settings& settings) const = 0;
  /// Files that another program builds and that its projects take as they are. A watch follows
  /// them even if git ignores them.
  [[nodiscard]] virtual Strings built_inputs(FileIndex& /*files*/,
                                             const Settings& /*settings*/) const {
    return {};
  }
  /// The projects that a file lists, if it is one that stands for them, as a solution does.
  [[nodiscard]] virtual Strings projects_in(FileIndex& /*files*/,
                                            const std::string& /*file*/) const {
    return {};
  }
  /// Pure, and called from many threads. A file that is being edited comes with a `memory`.
  [[nodiscard]] virtual FileScan scan(const std::string& file, std::string_view text,
                                      syntax::Memory* memory) const = 0;
  [[nodiscard]] virtual Linker linker() const { return nullptr; }
  /// Raise it whenever `scan` changes, so that cached scans are made again.
  [[nodiscard]] virtual int scan_version() const = 0;
  /// Whether scanning finds every top-level test, so that a project in which a selection matches
  /// nothing need not be built.
  [[nodiscard]] virtual bool scan_is_complete() const = 0;

  /// The programs that its projects need, or why they cannot be used. Starts none of them.
  [[nodiscard]] virtual Result<std::vector<Tool>> tools(const Environment& environment) const = 0;
  /// Facts about a project for `assay doctor`.
  [[nodiscard]] virtual std::string describe(const Project& project, FileIndex& files,
                                             const Settings& settings) const = 0;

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

  [[nodiscard]] virtual const SourceRules& source_rules() const = 0;
  /// An adapter whose declarations can take markers has one.
  [[nodiscard]] virtual const SourceEditor* editor() const { return nullptr; }

  /// An adapter that has fuzz targets has one.
  [[nodiscard]] virtual const Corpus* corpus() const { return nullptr; }

  /// An adapter whose tests other tools report on has one.
  [[nodiscard]] virtual const ReportNameRules* naming() const { return nullptr; }

  /// What its benchmarks are built for.
  [[nodiscard]] virtual Platform platform(const Environment& /*environment*/) const {
    return Platform::here();
  }
  [[nodiscard]] virtual Result<BenchDefaults> bench_defaults(const Project& /*project*/,
                                                             const std::string& /*root*/) const {
    return BenchDefaults();
  }

  /// Gets all of a run's jobs at once, so that it can build them together.
  virtual Task<> run(RunServices& services, std::vector<ProjectContext*> jobs) const = 0;
};

std::span<const std::unique_ptr<Adapter>> all_adapters();

}  // namespace assay
