#pragma once

#include <set>

#include "base/async/loop.hpp"
#include "base/fs/directory_watcher.hpp"
#include "base/net/http_server.hpp"

namespace assay::smoke {

/// Serves a package's files to its panels, and follows those that they have asked for.
class PanelFiles {
 public:
  struct Callbacks {
    std::function<void()> change;
    std::function<void(std::string_view)> problem;
  };

  /// `folder` is absolute, without links. `policy` is the host's content security policy.
  PanelFiles(std::string folder, std::string policy, Callbacks callbacks);

  HttpResponse answer(const std::string& path);

 private:
  HttpResponse file_at(const std::string& path);
  void follow(const std::string& file);
  void watch_folders();
  void take_event(const std::string& path);
  void settle();

  std::string m_folder;
  std::string m_policy;
  Callbacks m_callbacks;
  DirectoryWatcher m_watch;
  std::set<std::string> m_files;
  std::optional<Ticker> m_quiet;
};

}  // namespace assay::smoke
