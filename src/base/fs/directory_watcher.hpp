#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/result.hpp"
#include "base/text/text.hpp"

struct uv_fs_event_s;

namespace assay {

/// Follows what happens directly in some folders.
class DirectoryWatcher {
 public:
  /// `on_change` gets the path of each entry that is written, made, moved or removed.
  explicit DirectoryWatcher(std::function<void(const std::string&)> on_change)
      : m_on_change(std::move(on_change)) {}
  DirectoryWatcher(const DirectoryWatcher&) = delete;
  DirectoryWatcher& operator=(const DirectoryWatcher&) = delete;
  ~DirectoryWatcher();

  /// Watches these folders and no others. Returns whether any is new, and so may have changed
  /// unseen. After an error, those that could be watched are.
  Result<bool> watch(const Strings& folders);

 private:
  struct Watch;

  void take(const std::string& folder, const char* name, int events);

  std::function<void(const std::string&)> m_on_change;
  std::map<std::string, Watch*, std::less<>> m_watches;
};

}  // namespace assay
