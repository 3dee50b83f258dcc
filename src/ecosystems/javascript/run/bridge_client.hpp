// The engine's side of runtime/javascript/protocol.d.ts.

#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "interfaces/runner.hpp"
#include "sessions/session.hpp"

namespace assay::javascript {

/// Follows one run of a bridge, and answers what it asks.
class BridgeClient {
 public:
  /// `group` is the configuration's node, and `root` the workspace.
  BridgeClient(Session& session, Attempt& attempt, const Node& group, const std::string& root)
      : m_session(session), m_attempt(attempt), m_group(group), m_root(root) {}

  /// Returns when the run is done, or one of its processes has gone in the middle of a file.
  Task<Ending> follow();

  /// By the numbers that the bridge knows them by.
  [[nodiscard]] const Nodes& nodes() const { return m_nodes; }
  [[nodiscard]] const Strings& coverage_files() const { return m_coverage_files; }

 private:
  /// The main process, or a worker.
  struct Peer {
    /// The file or suite whose own code it is running.
    const Node* place = nullptr;
    /// Its running tests, in the order in which they started.
    Nodes running;
  };

  void take(int number, const Json& event);
  void take_listing(int number, const Json& event);
  void take_node_event(Peer& peer, const std::string& type, const Json& event);
  void take_run_event(const std::string& type, const Json& event);
  [[nodiscard]] const Node* node_in(const Json& event) const;
  [[nodiscard]] const Node* only_place() const;
  [[nodiscard]] const Node* only_running_test() const;
  [[nodiscard]] bool is_over() const;

  Session& m_session;
  Attempt& m_attempt;
  const Node& m_group;
  const std::string& m_root;
  std::map<int, Peer> m_peers;
  Nodes m_nodes;
  Strings m_coverage_files;
  Ending m_ending;
  bool m_is_done = false;
};

}  // namespace assay::javascript
