#pragma once

#include "engine/watch/snapshot_feed.hpp"
#include "report/tree/spec_formats.hpp"
#include "server/diagnostics.hpp"
#include "server/folder_runs.hpp"
#include "server/profile_viewer.hpp"
#include "server/tree_feed.hpp"

namespace assay::server {

/// One of the editor's workspace folders. What it shows comes from the disk and the store alone, so
/// a run in a terminal looks the same as one of its own.
class Folder {
 public:
  Folder(Client& client, std::string uri, std::string path);

  [[nodiscard]] const std::string& uri() const { return m_uri; }
  /// As the client names it, links and all.
  [[nodiscard]] const std::string& path() const { return m_path; }

  /// Files are relative to the folder. `text` must stay as it is until the next call for the file.
  void set_text(const std::string& file, std::string_view text);
  void drop_text(const std::string& file);
  /// Nothing for a file that is not open.
  [[nodiscard]] std::optional<std::string_view> text_of(const std::string& file) const;
  void note_change() { m_watch.note_change(); }

  /// Null if the file is not open, or no project's source. It holds until the loop next turns.
  Task<const LiveProject*> project_of(std::string file);
  /// How many each fuzz target of a file has, by its id.
  Task<std::map<std::string, std::size_t>> pending_crashers(std::string file);
  /// Sends the roots, and all of these projects, and from then on their changes.
  Task<> follow(Strings projects, bool awaits_verdicts);
  Task<Result<std::string>> report(SpecFormat format);
  Task<Result<RunOutcome>> run(RunOrder order, Cancellation& cancellation);
  Task<Result<>> clear(Result<> (Workspace::*forget)());
  /// Requests `stop` if the folder closes while the lease lives.
  Lease stop_at_close(Cancellation& stop);
  /// Gives the file that it has written, whose tests are in the tree by then.
  Task<Result<std::string>> scaffold(std::string target);
  /// To be awaited before it goes.
  Task<> close();

 private:
  void take(const Result<std::shared_ptr<const Snapshot>>& snapshot);
  void refresh_ages();
  Task<Result<>> show_profile(Profile profile, Cancellation& cancellation);
  Task<> catch_up();
  Task<> publish_soon();
  void publish();
  void publish_diagnostics(const LiveTree::Projects& projects);

  Client& m_client;
  std::string m_uri;
  std::string m_path;
  LiveTree m_tree;
  std::map<std::string, std::string_view> m_texts;
  std::string m_problem;
  std::int64_t m_import_revision = 0;
  std::set<std::string> m_warned;
  TreeFeed m_feed;
  Diagnostics m_diagnostics;
  FolderRuns m_runs;
  Offers m_offers;
  ProfileViewer m_viewer;
  Ticker m_minutes{std::chrono::minutes(1), [this] { refresh_ages(); }};
  std::set<Cancellation*> m_stops;
  /// Until their results are in the tree, which is after `m_runs` is done with them.
  int m_unsettled_runs = 0;
  bool m_will_publish = false;
  bool m_is_closed = false;
  TaskGroup m_publishing;
  SnapshotFeed m_watch;
};

}  // namespace assay::server
