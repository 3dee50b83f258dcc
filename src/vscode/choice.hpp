// Decides which VS Code runs the tests.

#pragma once

#include "sessions/session.hpp"
#include "vscode/extension.hpp"
#include "vscode/installation.hpp"

namespace assay::vscode {

struct Choice {
  Installation installation;
  /// The version that was wanted, if the installation is another.
  std::string asked;
};

Release wanted_release(const HostOptions& options, const Extension& extension);

/// An error if VS Code of this version would not load the extension, or the bridge.
Result<> check_version(node::Version version, const Extension& extension);

/// The best of what is on this machine, without downloading.
Result<Choice> choose_installed(const HostOptions& options, const Extension& extension,
                                const Environment& environment);

/// Whether `choose` would try the update server for a version that is not installed.
bool may_download(const HostOptions& options, const Environment& environment);

/// Whether `choose` takes an installation without asking the update server.
bool is_settled(const Result<Choice>& installed, const HostOptions& options,
                const Extension& extension, const Environment& environment);

/// A given executable; else the wanted version if it is installed or can be downloaded; else the
/// nearest installed one that the extension supports.
Task<Result<Choice>> choose(Session& session, const HostOptions& options,
                            const Extension& extension, const Environment& environment);

}  // namespace assay::vscode
