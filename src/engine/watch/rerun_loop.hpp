#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/fs/directory_watcher.hpp"
#include "engine/run/run.hpp"
#include "engine/watch/followed_inputs.hpp"

namespace assay {

/// Runs the tests that each change to a workspace affects. While nothing changes, it does nothing.
class RerunLoop {
 public:
  enum class Scope : std::uint8_t { affected, all, failed };

  class Client {
   public:
    virtual ~Client() = default;

    /// Opens the workspace afresh, and runs. It reports its own errors, and then gives nothing.
    virtual Task<std::optional<RunOutcome>> run(const Selection& selection,
                                                const RunOptions& options,
                                                Cancellation& cancellation) = 0;
    /// A change to this file has ended the run.
    virtual void on_superseded(const std::string& file) = 0;
    virtual void on_waiting() = 0;
    virtual void on_warning(std::string_view message) = 0;
  };

  RerunLoop(std::string folder, Selection selection, RunOptions options, Client& client);

  /// Goes on until `stop` is requested.
  Task<> run(Cancellation& stop);
  /// Ends the run that is going on for another.
  void rerun(Scope scope);
  /// Before `run`, so that it starts by waiting for a change.
  void skip_first_run() { m_owed.reset(); }

 private:
  void take_event(const std::string& path);
  [[nodiscard]] bool is_source(const std::string& file) const;
  bool has_new_content(const std::string& file);
  Task<> await_quiet();
  /// Returns whether any folder is new.
  Task<bool> watch_folders();
  Task<> take_turn();
  [[nodiscard]] bool is_looping() const;

  std::string m_folder;
  Selection m_selection;
  RunOptions m_options;
  Client& m_client;
  DirectoryWatcher m_watch;
  std::string m_root;
  std::string m_state_folder;
  /// Null while the workspace cannot be opened.
  std::unique_ptr<FollowedInputs> m_inputs;
  std::set<std::string> m_watched;
  std::string m_watch_problem;
  bool m_needs_folders = true;
  int m_events_since_folders = 0;

  /// A run that is owed, whether or not anything has changed.
  std::optional<Scope> m_owed = Scope::affected;
  /// The last file that has changed since a run began. Empty if none has.
  std::string m_changed;
  bool m_has_source_changed = false;
  /// Something may have changed in a folder before it was watched.
  bool m_may_have_missed = false;
  Clock::time_point m_last_event;
  std::unordered_map<std::string, Hash> m_contents;
  /// Files that have changed between runs, and so are not written by tests.
  std::set<std::string> m_hand_edited;
  /// Runs in a row that each followed from a change during the one before.
  int m_chained = 0;
  Cancellation* m_running = nullptr;
  /// The client has yet to be told that the loop waits.
  bool m_is_busy = false;
  bool m_is_stopping = false;
  Signal m_woken;
};

}  // namespace assay
