#include "base/fs/directory_watcher.hpp"

#include <unordered_set>

#include "base/async/uv_handle.hpp"
#include "base/fs/paths.hpp"
#include "base/linux/access_log.hpp"

namespace assay {

struct DirectoryWatcher::Watch {
  uv_fs_event_t handle{};
  std::string folder;
  /// Its folder has gone, so one of the same name needs a new watch.
  bool is_dead = false;
};

DirectoryWatcher::~DirectoryWatcher() {
  static_cast<void>(watch({}));
}

Result<bool> DirectoryWatcher::watch(const Strings& folders) {
  const std::unordered_set<std::string_view> wanted(folders.begin(), folders.end());
  std::erase_if(m_watches, [&](const auto& entry) {
    const bool goes = entry.second->is_dead || !wanted.contains(entry.first);
    if (goes) {
      close_and_delete(entry.second);
    }
    return goes;
  });
  const auto on_event = [](uv_fs_event_t* handle, const char* name, int events, int) {
    static_cast<DirectoryWatcher*>(handle->data)
        ->take(reinterpret_cast<Watch*>(handle)->folder, name, events);
  };
  bool has_added = false;
  for (const std::string& folder : folders) {
    if (m_watches.contains(folder)) {
      continue;
    }
    auto* added = new Watch{.folder = folder};
    uv_fs_event_init(main_loop(), &added->handle);
    added->handle.data = this;
    const int error = uv_fs_event_start(&added->handle, on_event, folder.c_str(), 0);
    if (error == 0) {
      m_watches.emplace(folder, added);
      has_added = true;
      continue;
    }
    close_and_delete(added);
    if (error == UV_ENOSPC || error == UV_EMFILE) {
      return fail(watch_limit_error(folder, -error));
    }
  }
  return has_added;
}

void DirectoryWatcher::take(const std::string& folder, const char* name, int events) {
  // libuv reports the folder's own move or removal as that of an entry with the folder's name.
  if (name != nullptr && name == name_of(folder) && (events & UV_RENAME) != 0) {
    take(folder, nullptr, events);
  }
  const std::string path = name == nullptr ? folder : join_path(folder, name);
  if ((events & UV_RENAME) != 0) {
    for (auto below = m_watches.lower_bound(path);
         below != m_watches.end() && below->first.starts_with(path); ++below) {
      below->second->is_dead = below->second->is_dead || is_within(below->first, path);
    }
  }
  m_on_change(path);
}

}  // namespace assay
