#include "ecosystems/javascript/run/test_events.hpp"

#include <algorithm>
#include <numeric>

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/excerpt.hpp"
#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {
namespace {

/// Marks a node that its file does not declare as it loads.
constexpr std::string_view k_late_handle = "late";

std::vector<ListedNode> listings_in(const Json& entries, const std::string& file) {
  std::vector<ListedNode> listings;
  for (const Json& entry : entries.items()) {
    const bool is_suite = entry["children"].exists();
    ListedNode& listing =
        listings.emplace_back(ListedNode{{.key = entry["title"].text(),
                                          .kind = is_suite ? Kind::group : Kind::test,
                                          .location = {file, entry["line"].integer()},
                                          .tags = entry["tags"].texts()}});
    if (is_suite) {
      listing.children = listings_in(entry["children"], file);
    }
  }
  return listings;
}

TestResult result_in(const Json& event, const std::string& root) {
  TestResult result{
      .verdict = verdict_named(event["verdict"].text()).value_or(Verdict::errored),
      .reason = reason_named(event["reason"].text()),
      .flaky = event["flaky"].is_true(),
      .duration = reported_milliseconds(event["durationMs"].number()),
      .message = excerpt_of(event["message"].text(), k_max_message),
      .location = {shorten_path(event["file"].text(), root), event["line"].integer()}};
  for (const Json& frame : event["stack"].items()) {
    result.stack.push_back({frame["name"].text(),
                            {shorten_path(frame["file"].text(), root), frame["line"].integer()}});
  }
  if (event["expected"].exists()) {
    result.comparison = {excerpt_of(event["expected"].text(), Excerpt::k_default_limit),
                         excerpt_of(event["actual"].text(), Excerpt::k_default_limit)};
  }
  for (const Json& earlier : event["earlier"].items()) {
    result.earlier_failures.push_back(result_in(earlier, root));
    result.earlier_failures.back().verdict = Verdict::failed;
  }
  return result;
}

ListedNode late_listing_of(const Node& node) {
  ListedNode listing{
      {.key = node.key, .kind = node.kind, .handle = node.handle, .location = node.location}};
  if (node.kind == Kind::group) {
    listing.children.emplace();
    for (const Node* child : node.children) {
      listing.children->push_back(late_listing_of(*child));
    }
  }
  return listing;
}

/// Adds what hooks declared in an earlier run, so that it can be selected before they run again.
void add_late(const Node& group, std::vector<ListedNode>& listings) {
  for (const Node* child : group.children) {
    if (child->handle == k_late_handle) {
      listings.push_back(late_listing_of(*child));
    } else if (child->kind == Kind::group) {
      int occurrence = 0;
      for (auto& [report, children] : listings) {
        if (children && report.key == child->key && ++occurrence == child->occurrence) {
          add_late(*child, *children);
        }
      }
    }
  }
}

/// Whether the source shows exactly these, so that it gives their lines.
bool is_declared(const std::vector<ListedNode>& listings, const Declaration& parent) {
  return std::ranges::equal(
      listings, parent.children, [](const auto& listing, const Declaration& own) {
        return listing.report.key == own.key && listing.report.kind == own.kind &&
               own.pattern.empty() && (!listing.children || is_declared(*listing.children, own));
      });
}

bool is_late(const Node* node) {
  return node != nullptr && node->handle == k_late_handle;
}

/// Parents first, as a reply has them.
void flatten(const std::vector<ListedNode>& listings, std::vector<NodeInfo>& reports) {
  for (const auto& [report, children] : listings) {
    reports.push_back({.kind = report.kind, .handle = report.handle});
    if (children) {
      flatten(*children, reports);
    }
  }
}

}  // namespace

void add_known_steps(const Node& group, std::vector<ListedNode>& files) {
  for (const Node* child : group.children) {
    if (is_step(child)) {
      files.push_back({{.key = child->key,
                        .occurrence = child->occurrence,
                        .description = child->description,
                        .handle = child->handle,
                        .location = child->location}});
    }
  }
}

bool TestEvents::take(Session& session, int peer, const Json& event) {
  const std::string type = event["type"].text();
  if (type == "files") {
    session.send(peer, take_files(event));
  } else if (type == "listing") {
    session.send(peer, take_listing(ref_in(event), event));
  } else if (type == "more" || type == "late") {
    session.send(peer, take_more(ref_in(event), event, type == "late"));
  } else if (type == "unheard") {
    session.send(peer, unheard_among(event));
  } else if (type == "coverage") {
    m_coverage_files.push_back(event["file"].text());
  } else if (type == "host") {
    m_events.emit(event::RanIn{{event["name"].text(), event["version"].text(),
                                event["backEnd"].text(), event["asked"].text()}});
  } else if (event["node"].exists()) {
    take_node_event(m_peers[peer], type, event);
  } else {
    return false;
  }
  return true;
}

std::optional<Vanished> TestEvents::take_departure(int peer) {
  const Peer& gone = m_peers[peer];
  if (gone.place == TestRef::none && gone.running.empty()) {
    m_peers.erase(peer);
    return std::nullopt;
  }
  // A test that waits for its subtest is no suspect.
  std::vector<TestRef> suspects = gone.running;
  std::erase_if(suspects, [&](TestRef test) {
    return std::ranges::any_of(gone.running, [&](TestRef other) {
      return m_events.node_of(other)->parent == m_events.node_of(test);
    });
  });
  Vanished vanished{.how = "the test's worker process ended"};
  if (suspects.size() < 2) {
    vanished.culprit = suspects.empty() ? gone.place : suspects.front();
  }
  return vanished;
}

bool TestEvents::is_busy() const {
  return std::ranges::any_of(m_peers, [](const auto& peer) {
    return peer.second.place != TestRef::none || !peer.second.running.empty();
  });
}

TestRef TestEvents::only_place() const {
  std::vector<TestRef> places;
  for (const auto& [number, peer] : m_peers) {
    if (!peer.running.empty()) {
      return TestRef::none;
    }
    if (peer.place != TestRef::none) {
      places.push_back(peer.place);
    }
  }
  return places.size() == 1 ? places.front() : TestRef::none;
}

TestRef TestEvents::only_running_test() const {
  std::vector<TestRef> running;
  for (const auto& [number, peer] : m_peers) {
    running.insert(running.end(), peer.running.begin(), peer.running.end());
  }
  return running.size() == 1 ? running.front() : TestRef::none;
}

TestRef TestEvents::ref_in(const Json& event) const {
  const auto number = static_cast<std::size_t>(event["node"].integer());
  return !event["node"].is_null() && number < m_refs.size() ? m_refs[number] : TestRef::none;
}

int TestEvents::next_occurrence(const Node& parent, const std::string& key) {
  return ++m_occurrences[{&parent, key}];
}

JsonObject TestEvents::answer(const ListingReply& listed) {
  const std::size_t first = m_nodes.size();
  JsonArray wanted;
  for (const std::size_t index : listed.wanted) {
    wanted.raw(std::to_string(first + index));
  }
  for (const Node* node : listed.nodes) {
    m_nodes.push_back(node);
    m_refs.push_back(node == nullptr ? TestRef::none : m_events.ref_of(*node));
  }
  return JsonObject().number("first", first).raw("nodes", wanted.json());
}

JsonObject TestEvents::take_files(const Json& event) {
  const std::string files = event["files"].dump();
  if (event["isAhead"].is_true()) {
    return m_listed_ahead[files] = list_files(event);
  }
  const auto earlier = m_listed_ahead.extract(files);
  return earlier ? earlier.mapped() : list_files(event);
}

JsonObject TestEvents::list_files(const Json& event) {
  std::vector<ListedNode> files;
  for (const Json& entry : event["files"].items()) {
    const std::string file = shorten_path(entry["file"].text(), m_root);
    const int occurrence = next_occurrence(*m_events.node_of(TestRef::group), file);
    std::string variant = entry["variant"].text();
    if (variant.empty() && occurrence > 1) {
      variant = fmt::format("run {}", occurrence);
    }
    files.push_back({{.key = file,
                      .occurrence = occurrence,
                      .label = variant.empty() ? "" : fmt::format("{} ({})", file, variant),
                      .kind = Kind::group,
                      .location = {file}}});
  }
  ListingReply listed;
  if (m_rules.lists_in_parts) {
    listed = m_events.listed_more(TestRef::group, std::move(files));
  } else {
    const std::size_t count = files.size();
    add_known_steps(*m_events.node_of(TestRef::group), files);
    listed = m_events.listed(TestRef::group, std::move(files));
    listed.nodes.resize(count);
  }
  if (m_rules.runs_everything) {
    listed.wanted.resize(listed.nodes.size());
    std::iota(listed.wanted.begin(), listed.wanted.end(), 0);
  }
  std::ranges::copy(listed.nodes, std::back_inserter(m_files));
  m_wants_a_file = m_wants_a_file || !listed.wanted.empty();
  return answer(listed);
}

JsonObject TestEvents::take_listing(TestRef file, const Json& event) {
  const Node* node = m_events.node_of(file);
  if (node == nullptr) {
    return answer({});
  }
  m_heard.insert(file);
  std::vector<ListedNode> listings = listings_in(event["children"], node->location.file);
  if (event["lacksLines"].is_true() &&
      (node->declaration == nullptr || !is_declared(listings, *node->declaration))) {
    return JsonObject().flag("needsLines", true);
  }
  add_late(*node, listings);
  std::vector<NodeInfo> reports;
  flatten(listings, reports);
  const ListingReply all = m_events.listed(file, std::move(listings));
  // A hook only declares its tests if a test of its own suite runs.
  bool runs_all = m_rules.runs_everything;
  for (const std::size_t index : all.wanted) {
    if (is_late(all.nodes[index])) {
      m_undeclared.insert(all.nodes[index]);
      runs_all = true;
    }
  }
  ListingReply own;
  for (std::size_t index = 0; index < all.nodes.size(); ++index) {
    if (reports[index].handle == k_late_handle) {
      continue;
    }
    if (std::ranges::binary_search(all.wanted, index) ||
        (runs_all && reports[index].kind != Kind::group &&
         !m_rules.fatal.contains(all.nodes[index]))) {
      own.wanted.push_back(own.nodes.size());
    }
    own.nodes.push_back(all.nodes[index]);
  }
  return answer(own);
}

JsonObject TestEvents::take_more(TestRef parent, const Json& event, bool comes_late) {
  const Node* node = m_events.node_of(parent);
  if (node == nullptr) {
    return answer({.nodes = {nullptr}, .wanted = {0}});
  }
  std::vector<ListedNode> listings = listings_in(event["children"], node->location.file);
  for (auto& [report, children] : listings) {
    report.occurrence = next_occurrence(*node, report.key);
    if (comes_late) {
      report.handle = k_late_handle;
      report.occurrence +=
          static_cast<int>(std::ranges::count_if(node->children, [&](const Node* each) {
            return each->confirmed && each->key == report.key && each->handle != k_late_handle;
          }));
    }
  }
  if (node->kind != Kind::group && !listings.empty()) {
    return take_subtest(parent, listings.front().report);
  }
  ListingReply listed = m_events.listed_more(parent, std::move(listings));
  if (m_rules.runs_everything) {
    listed.wanted.clear();
  }
  for (std::size_t index = 0; index < listed.nodes.size(); ++index) {
    m_undeclared.erase(listed.nodes[index]);
    if (m_rules.runs_everything && listed.nodes[index]->kind != Kind::group) {
      listed.wanted.push_back(index);
    }
  }
  return answer(listed);
}

/// Its siblings may build on it, so it runs whenever its parent does.
JsonObject TestEvents::take_subtest(TestRef parent, const NodeInfo& info) {
  const Node* node = m_events.node_of(m_events.child(parent, info));
  ListingReply listed{.nodes = {node}};
  if (!m_rules.fatal.contains(node)) {
    listed.wanted.push_back(0);
  }
  return answer(listed);
}

JsonObject TestEvents::unheard_among(const Json& event) const {
  JsonArray unheard;
  for (const Json& file : event["files"].items()) {
    const auto number = static_cast<std::size_t>(file.integer());
    if (number < m_refs.size() && !m_heard.contains(m_refs[number])) {
      unheard.raw(file.dump());
    }
  }
  return JsonObject().raw("nodes", unheard.json());
}

void TestEvents::withdraw_undeclared() {
  event::Withdrawn gone;
  for (const Node* test : std::exchange(m_undeclared, {})) {
    gone.tests.push_back(m_events.ref_of(*test));
  }
  m_events.emit(std::move(gone));
}

void TestEvents::take_node_event(Peer& peer, const std::string& type, const Json& event) {
  const TestRef test = ref_in(event);
  if (type == "output") {
    m_events.emit(event::Output{test, event["text"].text()});
  } else if (type == "place") {
    m_events.emit(event::TimeLimit{std::exchange(peer.place, test), {}});
  } else if (type == "broke") {
    m_heard.insert(test);
    m_events.emit(event::GroupFailed{test == TestRef::none ? TestRef::group : test,
                                     result_in(event, m_root)});
  } else if (test == TestRef::none) {
    return;
  } else if (type == "listed") {
    m_events.emit(event::ListingEnded{test});
  } else if (type == "limit") {
    m_events.emit(event::TimeLimit{test, reported_milliseconds(event["ms"].number())});
  } else if (type == "start" || type == "resume") {
    peer.running.push_back(test);
    m_unfinished.insert(m_events.node_of(test));
    m_events.emit(type == "start" ? TestEvent(event::Started{test}) : event::Resumed{test});
  } else if (type == "pause") {
    std::erase(peer.running, test);
    m_events.emit(event::Paused{test});
  } else if (type == "end") {
    take_end(peer, test, event);
  }
}

void TestEvents::take_end(Peer& peer, TestRef test, const Json& event) {
  std::erase(peer.running, test);
  m_unfinished.erase(m_events.node_of(test));
  TestResult result = result_in(event, m_root);
  if (is_bad(result.verdict) && !m_rules.remark.empty() && !result.message.empty()) {
    result.message += "\n" + m_rules.remark;
  }
  m_events.emit(event::Ended{test, std::move(result)});
}

}  // namespace assay::javascript
