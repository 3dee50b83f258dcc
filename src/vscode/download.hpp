// Fetches the desktop build from the update server, with curl.

#pragma once

#include <string>

#include "sessions/session.hpp"
#include "vscode/installation.hpp"

namespace assay::vscode {

class Downloader {
 public:
  Downloader(Session& session, const HostOptions& options, const Environment& environment);

  /// The build that a moving release means now, for an extension with this range.
  Task<Result<Release>> resolve(Release moving, const node::VersionRange& engine);
  /// Takes a release from the cache, or brings it there. It appears whole or not at all.
  Task<Result<Installation>> fetch(Release release);

 private:
  [[nodiscard]] Command curl(const std::string& path, const Strings& arguments) const;
  Task<Result<Json>> ask(std::string path);
  /// An Insiders version is built anew each day.
  Task<bool> is_outdated(const Release& release, const std::string& place);
  Task<Result<>> transfer(const Release& release, const std::string& archive);
  Task<Result<>> unpack(const std::string& archive, const std::string& folder);

  Session& m_session;
  const HostOptions& m_options;
  const Environment& m_environment;
  bool m_can_retry = true;
};

/// Sets `win32VersionedUpdate` to false in the product.json of a download, so that it starts while
/// the machine's own VS Code is updating. Touches nothing that lies outside `cache`.
Result<> detach_from_installer(const std::string& executable, const std::string& cache);

}  // namespace assay::vscode
