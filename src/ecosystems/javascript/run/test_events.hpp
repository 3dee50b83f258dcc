// The native side of what runtime/javascript/protocol.d.ts says of files and tests.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "interfaces/framework.hpp"
#include "sessions/session.hpp"

namespace assay::javascript {

/// Another program lists the steps of the test script, so a listing of a group's files keeps them.
void add_known_steps(const Node& group, std::vector<ListedNode>& files);

/// Passes one batch's events on to the engine, and answers which tests are wanted.
class TestEvents {
 public:
  struct Rules {
    /// Each launch lists only its own files.
    bool lists_in_parts = false;
    /// Unselected tests run too, for a step whose result needs them.
    bool runs_everything = false;
    /// Tests that have ended a process, and so must not run again for another's sake.
    std::unordered_set<const Node*> fatal;
    /// Added to the message of each failure.
    std::string remark;
  };

  /// `root` is the workspace.
  TestEvents(EventSink& events, const std::string& root, Rules rules)
      : m_events(events), m_root(root), m_rules(std::move(rules)) {}

  /// False if the event is none of its own.
  bool take(Session& session, int peer, const Json& event);
  /// Nothing unless the peer has gone in the middle of a file.
  std::optional<Vanished> take_departure(int peer);

  /// Whether any peer is in the middle of a file.
  [[nodiscard]] bool is_busy() const;
  [[nodiscard]] TestRef only_place() const;
  [[nodiscard]] TestRef only_running_test() const;
  /// Those that have started and not ended.
  [[nodiscard]] Nodes unfinished() const { return {m_unfinished.begin(), m_unfinished.end()}; }
  /// The files that have been listed, and whether any of them was wanted.
  [[nodiscard]] const Nodes& files() const { return m_files; }
  [[nodiscard]] bool wants_a_file() const { return m_wants_a_file; }
  /// By the numbers that the runtime knows them by.
  [[nodiscard]] const Nodes& nodes() const { return m_nodes; }
  [[nodiscard]] const Strings& coverage_files() const { return m_coverage_files; }

  /// Counts one more child of this key.
  int next_occurrence(const Node& parent, const std::string& key);
  /// After the last event: tests that hooks have stopped declaring are gone.
  void withdraw_undeclared();

 private:
  /// A main process, or a worker.
  struct Peer {
    /// The file or suite whose own code it is running.
    TestRef place = TestRef::none;
    /// Its running tests, in the order in which they started.
    std::vector<TestRef> running;
  };

  JsonObject take_files(const Json& event);
  JsonObject list_files(const Json& event);
  JsonObject take_listing(TestRef file, const Json& event);
  JsonObject take_more(TestRef parent, const Json& event, bool comes_late);
  JsonObject take_subtest(TestRef parent, const NodeInfo& info);
  [[nodiscard]] JsonObject unheard_among(const Json& event) const;
  JsonObject answer(const ListingReply& listed);
  void take_node_event(Peer& peer, const std::string& type, const Json& event);
  void take_end(Peer& peer, TestRef test, const Json& event);
  [[nodiscard]] TestRef ref_in(const Json& event) const;

  EventSink& m_events;
  const std::string& m_root;
  Rules m_rules;
  std::map<int, Peer> m_peers;
  Nodes m_nodes;
  std::vector<TestRef> m_refs;
  Nodes m_files;
  /// The answers for files that were listed ahead of their own processes.
  std::map<std::string, JsonObject> m_listed_ahead;
  bool m_wants_a_file = false;
  /// The files whose tests have been listed, or that have failed to load.
  std::set<TestRef> m_heard;
  std::unordered_set<const Node*> m_unfinished;
  std::map<std::pair<const Node*, std::string>, int> m_occurrences;
  /// Wanted tests that a hook declared in an earlier run, and has not yet in this one.
  std::unordered_set<const Node*> m_undeclared;
  Strings m_coverage_files;
};

}  // namespace assay::javascript
