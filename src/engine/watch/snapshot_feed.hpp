#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/async/loop.hpp"
#include "base/fs/directory_watcher.hpp"
#include "engine/watch/snapshot.hpp"

namespace assay {

/// Keeps taking snapshots of a workspace as its files and its store change, whoever changes them.
/// They are taken off the loop, one at a time, so an older one never follows a newer.
class SnapshotFeed {
 public:
  /// It gets an error while the workspace cannot be opened.
  using Listener = std::function<void(const Result<std::shared_ptr<const Snapshot>>&)>;

  SnapshotFeed(std::string folder, Listener listener);

  /// Says that something has changed, or may have.
  void note_change();
  /// Waits until the listener knows the projects, though not yet their tests.
  Task<> await_sketch() { return m_sketched.wait(); }
  /// Waits until the listener has a snapshot with every change noted so far.
  Task<> settle();
  /// To be awaited before it goes.
  Task<> close();

 private:
  Task<> follow();
  Task<> take(bool only_sketch);
  Task<> rest(Duration duration);
  void watch(const Strings& folders);

  std::string m_folder;
  Listener m_listener;
  DirectoryWatcher m_watch;
  std::shared_ptr<const Snapshot> m_snapshot = std::make_shared<const Snapshot>();
  /// Counts changes. A snapshot has all that came before it was begun.
  std::uint64_t m_noted = 1;
  std::uint64_t m_seen = 0;
  /// The changes that someone is waiting for.
  std::uint64_t m_awaited = 1;
  std::string m_watch_problem;
  bool m_is_closing = false;
  Latch m_sketched;
  Signal m_woken;
  Signal m_taken;
  TaskGroup m_follower;
};

}  // namespace assay
