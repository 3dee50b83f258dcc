// Learns which files are opened and written in some folders, by any process, and changes nothing in
// those processes. It cannot tell who did it, so it keeps the events of each period of time apart.
// It sees no `stat`, and no file that was looked for and is missing.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "base/fs/files.hpp"

struct inotify_event;  // NOLINT(readability-identifier-naming): the name is Linux's.

namespace assay {

/// Thread-safe.
class AccessLog {
 public:
  using Period = std::size_t;

  /// What has happened to one path, in all periods so far.
  struct Access {
    bool is_folder = false;
    /// It began with its creation.
    bool is_new = false;
    bool is_read = false;
    bool is_written = false;
    /// Someone has read what it no longer holds.
    bool is_written_after_read = false;
  };

  /// By absolute path.
  using Accesses = std::map<std::string, Access>;

  /// It never goes into a folder that `skips` accepts.
  explicit AccessLog(std::function<bool(const std::string&)> skips);
  AccessLog(const AccessLog&) = delete;
  AccessLog& operator=(const AccessLog&) = delete;
  ~AccessLog();

  /// Watches `folders`, and `trees` with the folders below them, up to a limit. Folders that appear
  /// later are watched too.
  void start(const Strings& folders, const Strings& trees);
  /// Begins the next period, and gives its number. Reads are only kept if it `keeps_reads`.
  Period advance(bool keeps_reads);
  void stop();

  /// From the start of `first` to the start of `end`. Files that were only written are left out.
  [[nodiscard]] Accesses read_between(Period first, Period end) const;
  [[nodiscard]] Accesses written_between(Period first, Period end) const;
  /// Why events have been lost, with the remedy.
  [[nodiscard]] std::optional<Error> problem() const;

 private:
  struct Entry {
    Access access;
    std::optional<Period> last_opened;
    std::optional<Period> last_written;
  };

  using Entries = std::unordered_map<std::string, Entry>;
  using Touched = std::vector<const Entries::value_type*>;

  bool watch(const std::string& path);
  /// Gives the files that it comes by.
  Strings watch_trees(Strings pending);
  void drain();
  void take(const inotify_event& event);
  void take_new_folder(const std::string& path, bool is_new);
  void note_open(const std::string& path, bool is_read, bool is_folder);
  void note_write(const std::string& path, bool is_creation, bool is_folder);

  std::function<bool(const std::string&)> m_skips;
  mutable std::mutex m_mutex;
  Descriptor m_events;
  Descriptor m_stop;
  std::thread m_reader;
  std::unordered_map<int, std::string> m_watches;
  std::size_t m_folders_left = 0;
  std::size_t m_names_left = 0;
  Entries m_entries;
  /// By period.
  std::vector<Touched> m_opened{1};
  std::vector<Touched> m_written{1};
  bool m_keeps_reads = false;
  std::optional<Error> m_problem;
};

/// For when the system refuses a watch with this error number.
Error watch_limit_error(const std::string& folder, int error);

}  // namespace assay
