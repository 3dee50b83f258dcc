// The command that runs a package's tests, and what can be told of it without running it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "ecosystems/javascript/project/done_steps.hpp"
#include "interfaces/framework.hpp"

namespace assay::javascript {

// The handles of the nodes that are steps of a script.
constexpr std::string_view k_step_handle = "step";
constexpr std::string_view k_check_handle = "check";
/// It holds a framework, and has failed though the tests passed, as a coverage threshold does.
constexpr std::string_view k_gate_handle = "gate";

inline bool is_step(const Node* node) {
  return is_one_of(node->handle, {k_step_handle, k_check_handle, k_gate_handle});
}

/// A command that assay starts itself.
struct Stage {
  /// What users know it by.
  std::string text;
  Command command;
  Role role = Role::call;
  /// It has started a framework before.
  bool holds_tests = false;
};

/// The steps that a test script came down to, once its package manager had done its work.
struct RecordedSteps {
  /// Those that come before the first framework.
  std::vector<Stage> builds;
  std::vector<Stage> rest;
  /// Some of the rest may build for a later framework.
  bool builds_late = false;
  /// It lacks frameworks that assay cannot look into.
  bool omits_runners = false;
};

/// Tests that are followed in the processes that a project's own command starts.
struct CommandTests final : Program {
  /// They run in turn.
  std::vector<Stage> stages;
  /// For a narrowed run, in their place. Its builds have been made.
  std::optional<std::vector<Stage>> replay;
  /// Some of those were no plain builds.
  bool has_set_up = false;
  /// Whether what they come down to is worth recording.
  bool is_test_script = false;
  /// The packages within it that have test scripts of their own.
  Strings members;
  /// If there are any, only the frameworks that these scripts lead to run.
  Strings labels;
  /// How many frameworks the scripts' text names.
  int named_launches = 0;
  /// Its only framework has no workers.
  bool is_light = false;
  /// The `compile` setting has taken the place of the steps that build.
  bool skips_builds = false;
  /// The user's, as shell text for the end of each step that starts a framework.
  std::string arguments;
  /// What the test script is to leave out.
  DoneSteps done;
  /// Configurations stand for that script's frameworks, so it is not looked into for more.
  bool has_configurations = false;
  /// Those are other programs, and this one has only what the script does besides.
  bool has_only_steps = false;
  /// Some of that may be tests.
  bool has_runners = false;
  bool is_chosen = true;
  /// Its Vitest borrows an Extension Host, with these choices.
  bool uses_host = false;
  std::string host = "{}";
};

/// False for none, for npm's placeholder, and for one that runs assay or another ecosystem's tests.
bool has_test_script(const Json& manifest);
/// Whether some of a package's tests may need an Extension Host.
bool uses_hosts(const std::string& folder, const Json& manifest);
/// Whether a package is run by its test script. The others have configurations.
bool is_run_by_script(const std::string& folder, const Json& manifest);

/// Whether the test script runs as it is. assay's coverage would disturb the project's own.
bool is_whole_run(const ProjectContext& context);

/// The folders of a project's packages, each after those around it.
Strings packages_of(const Project& project, const std::string& root);

/// The last of such folders that holds a path. Empty if none does.
std::string package_holding(const Strings& packages, std::string_view path);

/// npm, pnpm or yarn, and the file that shows it.
std::pair<std::string, std::string> manager_named_for(std::string folder);
/// An error if that is not installed.
Result<std::string> package_manager_of(const std::string& folder, const Environment& environment);
/// Has a package's own manager run one of its scripts.
Result<Stage> script_stage(const std::string& folder, const std::string& script,
                           const Environment& environment);
/// Has the manager of such a stage add these to the end of its script.
void add_script_arguments(Stage& stage, const Strings& arguments);
/// The commands that start a framework, in a script, its hooks and the scripts that they call.
Strings launches_of(const Scripts& scripts, const std::string& name);

}  // namespace assay::javascript
