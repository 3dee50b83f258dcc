#pragma once

#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "interfaces/framework.hpp"

namespace assay::javascript {

/// One way in which a project's tests run: a framework with its settings, in one kind of host.
struct Configuration {
  /// Unique in the project.
  std::string name;
  /// False for one that `--label` leaves out.
  bool is_chosen = true;
  /// Why it cannot run, if it cannot.
  std::string problem;
  /// Its test files, where they are known before it runs.
  Strings files;
  /// For tests in an Extension Host that assay starts itself.
  Json host;
  /// Its tests start an Extension Host, either way.
  bool uses_host = false;
  /// Otherwise: the command that starts its framework.
  Json command;
  /// For the bridge.
  Json suite;
};

struct Configurations {
  std::vector<Configuration> all;
  /// The commands of the package's scripts that they stand for.
  Strings commands;
};

/// A configuration, once its package is compiled.
struct ConfiguredTests final : Program {
  Configuration configuration;
  /// The state of the package's files.
  std::shared_ptr<const InputRecord> inputs;
};

/// The settings that shape a host, as the `RunServices` of runtime/javascript/protocol.d.ts.
Result<std::string> host_settings(const Settings& settings, const std::string& root);

/// Evaluates the project's configuration files and test scripts, in Node.
Task<Result<Configurations>> evaluate_configurations(RunServices& services, ProjectContext& context,
                                                     Hash inputs);

}  // namespace assay::javascript
