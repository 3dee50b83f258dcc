#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/text/json.hpp"
#include "model/run/run_options.hpp"
#include "vscode/release.hpp"

namespace assay::vscode {

/// What an Extension Host is to be like. Paths are absolute.
struct HostOptions {
  /// The extensions under test.
  Strings extensions;
  /// A package to test in place of the first of them.
  std::string vsix;
  /// Extensions to install beside them: ids or packages.
  Strings installs;
  /// Install what their manifests depend on, too.
  bool installs_dependencies = false;

  /// A `Release`, or "floor" for the lowest of `engines.vscode`.
  std::string version;
  /// "server" or "desktop". Empty for whichever serves best.
  std::string back_end;
  /// An installation to use, whatever its version.
  std::string executable;
  std::string browser;
  /// Where downloads go, if not into the user's cache.
  std::string cache;
  /// A download's platform, if not this machine's.
  std::string platform;
  Duration download_patience = std::chrono::seconds(15);

  /// The working folder.
  std::string folder;
  /// The desktop's arguments, without the profile.
  Strings arguments;
  /// Those of them that are no workspace, and the folders or the .code-workspace file that the rest
  /// open.
  Strings flags;
  Strings workspaces;
  /// The parts of a prepared profile. They need not exist.
  std::string user_data;
  std::string extensions_folder;
  /// For a part that is not given, it takes that of the user's own VS Code.
  bool uses_machines_profile = false;
  /// Variables to set, or to unset.
  std::map<std::string, std::optional<std::string>> variables;
  Duration startup_limit = std::chrono::minutes(2);
  std::optional<Debugging> debugging;
  /// Counters start before the extension loads, and the host serves one run.
  bool records_coverage = false;
  /// A host that has run tests may serve later runs too, with all that those have left in it.
  bool is_reused = false;
  /// An extension whose `main` is missing is refused, where tests might do without it.
  bool needs_main = true;

  /// Identifies all of the above.
  Hash identity = k_no_hash;
};

/// Reads the `RunServices` of runtime/javascript/protocol.d.ts. The environment fills in what it
/// lacks.
Result<HostOptions> read_host_options(const Json& host, const Environment& environment);

}  // namespace assay::vscode
