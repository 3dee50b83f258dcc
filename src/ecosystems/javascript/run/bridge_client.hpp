// The native side of runtime/javascript/protocol.d.ts.

#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "interfaces/framework.hpp"
#include "sessions/session.hpp"

namespace assay::javascript {

/// Follows one run of a bridge, and answers what it asks.
class BridgeClient {
 public:
  /// `root` is the workspace.
  BridgeClient(EventSink& events, const std::string& root) : m_events(events), m_root(root) {}

  /// Returns when the run is done, or one of its processes has gone in the middle of a file.
  Task<Conclusion> follow(Session& session, JsonObject order);

  /// By the numbers that the bridge knows them by.
  [[nodiscard]] const Nodes& nodes() const { return m_nodes; }
  [[nodiscard]] const Strings& coverage_files() const { return m_coverage_files; }

 private:
  /// The main process, or a worker.
  struct Peer {
    /// The file or suite whose own code it is running.
    TestRef place = TestRef::none;
    /// Its running tests, in the order in which they started.
    std::vector<TestRef> running;
  };

  Task<Conclusion> receive_all(Session& session);
  void take(Session& session, int number, const Json& event);
  JsonObject take_listing(const Json& event);
  void take_node_event(Peer& peer, const std::string& type, const Json& event);
  void take_run_event(const std::string& type, const Json& event);
  [[nodiscard]] TestRef ref_in(const Json& event) const;
  [[nodiscard]] TestRef only_place() const;
  [[nodiscard]] TestRef only_running_test() const;
  [[nodiscard]] bool is_over() const;

  EventSink& m_events;
  const std::string& m_root;
  std::map<int, Peer> m_peers;
  Nodes m_nodes;
  std::vector<TestRef> m_refs;
  Strings m_coverage_files;
  /// Set once the main process has said that it is done.
  std::optional<Conclusion> m_conclusion;
};

}  // namespace assay::javascript
