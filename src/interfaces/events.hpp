// What a framework says as its tests run.
//
// It names a test as its own output does, and gets a `TestRef` for the events that follow. The
// engine works out which node that is. A name may be of a test that an inexact filter let in, of
// one that the tree lacks, or of a second run of one; a framework need not tell those apart.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/run/run_observer.hpp"

namespace assay {

/// One run of a test or a group, in one process.
enum class TestRef : int {  // NOLINT(performance-enum-size): any number of others follow.
  /// Outside any test.
  none = -1,
  /// The group that holds the batch.
  group = 0,
};

/// Namesakes are taken to run in the order in which they are given.
struct TestName {
  std::string name;
  /// Null for one that only keeps its place among them.
  const Node* node = nullptr;
  /// The group within which the name holds, if any.
  const Node* within = nullptr;
};

namespace event {

struct Started {
  TestRef test;
};
/// A paused test waits for its turn: it cannot crash or hang.
struct Paused {
  TestRef test;
};
struct Resumed {
  TestRef test;
  /// It runs once more, so its time limit starts anew.
  bool starts_over = false;
};
struct Output {
  TestRef test;
  std::string_view bytes;
};
/// The engine adds the duration and the output. For a group, it is what the group's own hooks
/// came to, which falls to those of its tests that never started.
struct Ended {
  TestRef test;
  TestResult result;
};
/// A group could not be listed, or failed outside its tests.
struct GroupFailed {
  TestRef group;
  TestResult result;
};
/// A group that was listed in parts gets no more of them.
struct ListingEnded {
  TestRef group;
  /// The parts were all that it holds. Otherwise only the `missing` are known to be gone.
  bool is_complete = true;
  /// Its children that hold selected tests, and that no part had.
  Nodes missing;
  /// What kept those from being listed. They then get this result, and stay.
  std::optional<TestResult> obstacle;
};
/// A test that is new, and about to start, is one that the selection may have meant.
struct Adopted {
  TestRef test;
};
/// A complete run no longer has these tests, whose names are computed.
struct Withdrawn {
  std::vector<TestRef> tests;
};
/// The framework gives what a test or a group does now this much time; zero lifts the limit. If the
/// framework cannot keep to that itself, the engine stops it.
struct TimeLimit {
  TestRef test;
  Duration limit;
};
/// The process as a whole has this much time from now on; zero lifts the limit.
struct ProcessLimit {
  Duration limit;
};
/// While it waits, as for an editor to start, no time counts.
struct Waiting {
  bool is_waiting;
};
struct RanIn {
  EditorVersion editor;
};
struct Debuggable {
  DebugTarget target;
};

}  // namespace event

using TestEvent =
    std::variant<event::Started, event::Paused, event::Resumed, event::Output, event::Ended,
                 event::GroupFailed, event::ListingEnded, event::Adopted, event::Withdrawn,
                 event::TimeLimit, event::ProcessLimit, event::Waiting, event::RanIn,
                 event::Debuggable>;

/// What becomes of a group's tests that were listed in mid-run.
struct ListingReply {
  /// For each listed node, parents first. Those that this run cannot place are null.
  Nodes nodes;
  /// The positions in `nodes` of the tests to run now, and of the groups to list next.
  std::vector<std::size_t> wanted;
};

class EventSink {
 public:
  virtual ~EventSink() = default;

  /// The next run of a listed test or group.
  virtual TestRef test(std::string_view name, TestRef within) = 0;
  /// A test that is only learned by running, such as a subtest.
  virtual TestRef child(TestRef parent, const NodeInfo& info) = 0;
  /// For a framework that is told its tests one by one, and so needs no names.
  virtual TestRef ref_of(const Node& node) = 0;
  /// Takes the complete account of a group. Occurrences are left to the engine.
  virtual ListingReply listed(TestRef group, std::vector<ListedNode> children) = 0;
  /// Takes some children of a group, with their occurrences. `ListingEnded` follows the last.
  virtual ListingReply listed_more(TestRef group, std::vector<ListedNode> children) = 0;
  /// Null for a name that has no node.
  [[nodiscard]] virtual const Node* node_of(TestRef ref) const = 0;
  virtual void emit(TestEvent event) = 0;
};

}  // namespace assay
