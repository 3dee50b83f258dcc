#pragma once

#include <set>

#include "model/run/run_observer.hpp"
#include "server/client.hpp"

namespace assay::server {

/// Puts a run's offers to the user, and carries out those that are taken. That can outlast the run.
class Offers {
 public:
  explicit Offers(Client& client) : m_client(client) {}

  void make(const SuggestedFix& offer);
  /// To be awaited before it goes.
  Task<> close();

 private:
  Task<> follow(SuggestedFix offer);
  Task<> carry_out(const SuggestedFix& offer, Cancellation& cancellation);

  Client& m_client;
  /// By message.
  std::map<std::string, Cancellation> m_open;
  TaskGroup m_following;
};

}  // namespace assay::server
