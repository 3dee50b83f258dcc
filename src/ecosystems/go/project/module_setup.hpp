#pragma once

#include <string>
#include <vector>

#include "base/process/command.hpp"
#include "base/text/json.hpp"
#include "ecosystems/go/project/toolchain.hpp"
#include "ecosystems/go/suites/package_suites.hpp"
#include "interfaces/capabilities/debugging.hpp"
#include "model/changes/inputs.hpp"
#include "model/settings.hpp"

namespace assay::go {

/// How the go command is called for one module, and all that shapes its builds but for packages.
class ModuleSetup {
 public:
  ModuleSetup(Toolchain toolchain, const std::string& manifest, Environment environment,
              const Settings& settings, const RunOptions& options);

  [[nodiscard]] const Toolchain& toolchain() const { return m_toolchain; }
  [[nodiscard]] const std::string& folder() const { return m_folder; }
  [[nodiscard]] const Environment& environment() const { return m_environment; }
  [[nodiscard]] const RouteRules& route_rules() const { return m_route_rules; }
  /// The folders of this module and of those that its go.work uses, by their module paths.
  [[nodiscard]] std::map<std::string, std::string> modules() const;

  /// Makes builds count what runs in all of those.
  void measure_coverage();
  [[nodiscard]] bool measures_coverage() const { return !m_measured.empty(); }
  [[nodiscard]] Strings cover_flags() const;
  /// Prints those of the measured packages that build with -cover.
  [[nodiscard]] Command buildable_command() const;
  void measure_only(Strings packages);

  /// Makes builds guide a fuzzer. The go command then takes only one package at a time.
  void instrument_for_fuzzing() { m_fuzzes = true; }

  void debug_with(std::shared_ptr<const Debugger> debugger) { m_debugger = std::move(debugger); }
  [[nodiscard]] const std::shared_ptr<const Debugger>& debugger() const { return m_debugger; }

  /// Those of the user's for `go test`.
  [[nodiscard]] const Strings& flags() const { return m_flags; }
  /// An error for a flag of the user's that would keep the go command from building for assay.
  [[nodiscard]] Result<> check_flags() const;

  /// Prints the variables that `inputs` needs.
  [[nodiscard]] Command env_command() const;
  [[nodiscard]] Command list_command(const Strings& packages) const;
  /// Builds test binaries below `work_folder` and prints their commands instead of running them.
  [[nodiscard]] Command build_command(const Strings& packages, const std::string& work_folder,
                                      const Strings& own_flags, int parallelism) const;
  /// Flags under which the go command's cache has nothing for packages whose includes have changed.
  /// `states` has a hash of those for each import path.
  [[nodiscard]] Strings cache_flags(const std::map<std::string, Hash>& states,
                                    const Json& go_env) const;
  /// Gives the flags that make a build see `texts` at their paths, and none where a text is empty.
  [[nodiscard]] Result<Strings> write_overlay(const std::map<std::string, std::string>& texts,
                                              const std::string& work_folder,
                                              const Json& go_env) const;
  /// Builds a package's tests, and runs none.
  [[nodiscard]] Command compile_command(const std::string& package_folder,
                                        const std::string& work_folder,
                                        const Strings& overlay) const;
  /// Builds a package's tests with the overlay of `gotest prepare`, for a debugger.
  [[nodiscard]] Command debug_build_command(const std::string& package_folder,
                                            const std::string& binary,
                                            const std::string& overlay) const;
  /// The user's -tags, as one word, if there are any.
  [[nodiscard]] Strings tag_flags() const;
  /// Starts gotest on a package, with no flags yet.
  [[nodiscard]] Command gotest_command(Strings program, const std::string& package_folder) const;
  /// Prints the packages that have no tests.
  [[nodiscard]] Command untested_command() const;
  [[nodiscard]] Command zero_profile_command(const Strings& packages,
                                             const std::string& profile) const;
  /// The go command.
  [[nodiscard]] Command command(Strings arguments) const;

  /// Only a binary that is asked for by -o keeps its debug information, and a profile flag would
  /// otherwise put it in the module. Such a build moves each into this folder of the work folder,
  /// after printing it. Empty for any other.
  [[nodiscard]] std::string output_folder(const Strings& packages) const;

  /// The flags and variables that shape a build.
  [[nodiscard]] Hash recipe() const;
  /// False if a flag makes builds depend on files that assay cannot see.
  [[nodiscard]] bool can_reuse_builds(const Json& go_env) const;
  /// Whether a build is a plain one, with a toolchain whose calls assay has been checked to repeat.
  [[nodiscard]] bool allows_short_builds(const Json& go_env) const;
  /// The toolchain's files and the module's, given the output of `env_command`.
  [[nodiscard]] std::vector<Input> inputs(const Json& go_env) const;

 private:
  /// Those of GOFLAGS and of the settings that the go command reads itself.
  [[nodiscard]] Strings flags_of_go() const;
  [[nodiscard]] bool has_flag(std::initializer_list<std::string_view> names) const;

  Toolchain m_toolchain;
  std::string m_folder;
  Environment m_environment;
  Strings m_flags;
  Strings m_measured;
  bool m_for_debugging;
  std::shared_ptr<const Debugger> m_debugger;
  bool m_fuzzes = false;
  RouteRules m_route_rules;
};

/// Whether the go command, or a compiler that it starts, goes by a variable.
bool shapes_builds(std::string_view variable);
/// The variables that gotest's snapshots go by.
void add_snapshot_rules(const RunOptions& options, Environment& environment);
/// The program that the setting `gotest` names. Empty without it.
std::string gotest_setting(const Settings& settings, const std::string& root);

}  // namespace assay::go
