#pragma once

#include <optional>
#include <set>

#include "engine/service.hpp"
#include "server/run_feed.hpp"

namespace assay::server {

/// The runs of one folder. Each opens the workspace afresh, as one from a terminal does, and they
/// share the hosts that stay warm between them.
class FolderRuns {
 public:
  FolderRuns(Client& client, std::string uri, std::string path)
      : m_client(client), m_uri(std::move(uri)), m_path(std::move(path)) {}

  /// When it returns, the store has every result.
  Task<Result<RunOutcome>> run(const RunOrder& order, RunFeed& feed, Cancellation& cancellation);

  /// Cancels them, and ends the hosts. To be awaited before it goes.
  Task<> close();

 private:
  Task<Result<RunOutcome>> carry_out(const RunOrder& order, RunFeed& feed,
                                     Cancellation& cancellation);
  Task<> expire_hosts();

  Client& m_client;
  std::string m_uri;
  std::string m_path;
  Service m_service{true};
  std::set<Cancellation*> m_running;
  Duration m_idle_limit{};
  bool m_is_closing = false;
  bool m_is_expiring = false;
  Signal m_changed;
  TaskGroup m_expiry;
};

}  // namespace assay::server
