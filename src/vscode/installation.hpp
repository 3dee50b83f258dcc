// Copies of VS Code on this machine. Finding them reads files only.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "node/version_range.hpp"
#include "vscode/options.hpp"

namespace assay::vscode {

/// Marks a folder of the cache as a whole download, as @vscode/test-electron does.
constexpr std::string_view k_complete_marker = "is-complete";

struct Installation {
  bool is_server = false;
  /// "code-server", "desktop".
  std::string name;
  /// Absent for an executable that does not tell.
  std::optional<node::Version> version;
  bool is_insiders = false;
  std::string commit;
  /// What starts it: the desktop's executable, or Node and the server's entry.
  Strings command;
  /// What installs extensions.
  Strings command_line;
};

/// The installation that a program or a folder belongs to.
Result<Installation> installation_at(const std::string& path, const Environment& environment);

/// The whole downloads in the caches, and the servers on PATH, that this machine can show.
std::vector<Installation> installations(const HostOptions& options, const Environment& environment);

std::string cache_folder(const HostOptions& options, const Environment& environment);
/// As the update server names it.
std::string download_platform(const HostOptions& options);

bool has_display(const Environment& environment);
/// Whether there is a display, or Xvfb to make one.
bool can_show_desktop(const Environment& environment);
Result<std::string> find_browser(const HostOptions& options, const Environment& environment);

}  // namespace assay::vscode
