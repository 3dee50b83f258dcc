// The two ways to an Extension Host. Each starts one that loads the bridge as its tests.

#pragma once

#include <string>
#include <vector>

#include "sessions/session.hpp"
#include "vscode/installation.hpp"

namespace assay::vscode {

/// The disposable folders of a host, and what goes into it.
struct Stage {
  const HostOptions& options;
  const Installation& installation;
  Environment environment;
  std::string user_data;
  std::string extensions_folder;
  /// The folder of runtime/javascript.
  std::string runtime;
  /// The extensions under test.
  Strings extensions;
};

class BackEnd {
 public:
  virtual ~BackEnd() = default;

  /// Prepares the profile, before any extension is installed into it.
  [[nodiscard]] virtual Result<> furnish(const Stage& stage) const = 0;
  /// What the command line needs to work on the profile, besides its two folders.
  [[nodiscard]] virtual Strings profile_arguments(const Stage& stage) const = 0;
  /// Returns once the processes are started. The bridge connects later.
  virtual Task<Result<>> start(Session& session, const Stage& stage) const = 0;
};

/// code-server or openvscode-server, with a headless browser.
const BackEnd& server_back_end();
/// The Electron build, under Xvfb where there is no display.
const BackEnd& desktop_back_end();

}  // namespace assay::vscode
