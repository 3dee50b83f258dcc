#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/text/json.hpp"
#include "model/run/run_options.hpp"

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

  /// A version, "stable" or "insiders". Empty for the floor of `engines.vscode`.
  std::string version;
  /// "server" or "desktop". Empty for whichever serves best.
  std::string back_end;
  /// An installation to use, whatever its version.
  std::string executable;
  bool uses_machines_desktop = false;
  std::string browser;
  /// Where downloads go, if not into the user's cache.
  std::string cache;
  /// A download's platform, if not this machine's.
  std::string platform;
  Duration download_patience = std::chrono::seconds(15);

  /// The working folder.
  std::string folder;
  /// A folder or a .code-workspace file. Empty for an empty window.
  std::string workspace;
  /// The desktop's arguments, without the workspace and the profile.
  Strings arguments;
  /// Variables to set, or to unset.
  std::map<std::string, std::optional<std::string>> variables;
  Duration startup_limit = std::chrono::minutes(2);
  std::optional<Debugging> debugging;
  /// Counters start before the extension loads, and the host serves one run.
  bool records_coverage = false;

  /// Identifies all of the above.
  Hash identity = k_no_hash;
};

/// Reads the `RunServices` of runtime/javascript/protocol.d.ts. The environment fills in what it
/// lacks.
Result<HostOptions> read_host_options(const Json& host, const Environment& environment);

}  // namespace assay::vscode
