#include "ecosystems/javascript/run/bridge_client.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/excerpt.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

std::vector<ListedNode> listings_in(const Json& entries, const std::string& file) {
  std::vector<ListedNode> listings;
  for (const Json& entry : entries.items()) {
    const bool is_suite = entry["children"].exists();
    ListedNode& listing =
        listings.emplace_back(ListedNode{{.key = entry["title"].text(),
                                          .kind = is_suite ? Kind::group : Kind::test,
                                          .location = {file, entry["line"].integer()}}});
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

}  // namespace

Task<Conclusion> BridgeClient::follow(Session& session, JsonObject order) {
  session.send(Session::k_main_peer, order);
  Conclusion conclusion = co_await receive_all(session);
  if (std::holds_alternative<Vanished>(conclusion) && session.host) {
    const std::string words = fmt::format("The host's last lines:\n{}\n{}\n", session.log_tail(),
                                          vscode::facts_for_report(session));
    m_events.emit(event::Output{TestRef::none, words});
  }
  co_return conclusion;
}

Task<Conclusion> BridgeClient::receive_all(Session& session) {
  while (!is_over()) {
    const std::optional<Message> message = co_await session.receive();
    if (!message) {
      co_return Vanished{only_place()};
    }
    if (message->kind == Message::Kind::event) {
      take(session, message->peer, message->event);
    } else if (message->kind == Message::Kind::output) {
      m_events.emit(event::Output{only_running_test(), message->output});
    } else if (const Peer gone = std::exchange(m_peers[message->peer], {});
               gone.place != TestRef::none) {
      Vanished vanished{.how = "the test's worker process ended"};
      if (gone.running.size() < 2) {
        vanished.culprit = gone.running.empty() ? gone.place : gone.running.front();
      }
      co_return vanished;
    }
  }
  co_return m_conclusion.value_or(Finished());
}

/// Workers have connections of their own, so their last events can come after the main one's.
bool BridgeClient::is_over() const {
  return m_conclusion && std::ranges::none_of(m_peers, [](const auto& peer) {
           return peer.second.place != TestRef::none;
         });
}

TestRef BridgeClient::only_place() const {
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

TestRef BridgeClient::only_running_test() const {
  std::vector<TestRef> running;
  for (const auto& [number, peer] : m_peers) {
    running.insert(running.end(), peer.running.begin(), peer.running.end());
  }
  return running.size() == 1 ? running.front() : TestRef::none;
}

TestRef BridgeClient::ref_in(const Json& event) const {
  const auto number = static_cast<std::size_t>(event["node"].integer());
  return !event["node"].is_null() && number < m_refs.size() ? m_refs[number] : TestRef::none;
}

void BridgeClient::take(Session& session, int number, const Json& event) {
  const std::string type = event["type"].text();
  if (type == "files" || type == "listing") {
    session.send(number, take_listing(event));
  } else if (event["node"].exists()) {
    take_node_event(m_peers[number], type, event);
  } else {
    take_run_event(type, event);
  }
}

/// Gives the reply.
JsonObject BridgeClient::take_listing(const Json& event) {
  ListingReply listed;
  if (event["files"].exists()) {
    std::vector<ListedNode> files;
    for (const Json& entry : event["files"].items()) {
      const std::string file = shorten_path(entry["file"].text(), m_root);
      const std::string variant = entry["variant"].text();
      files.push_back({{.key = file,
                        .label = variant.empty() ? "" : fmt::format("{} ({})", file, variant),
                        .kind = Kind::group,
                        .location = {file}}});
    }
    listed = m_events.listed(TestRef::group, std::move(files));
  } else if (const TestRef file = ref_in(event); file != TestRef::none) {
    const std::string& path = m_nodes[event["node"].integer()]->location.file;
    listed = m_events.listed(file, listings_in(event["children"], path));
  }
  const std::size_t first = m_nodes.size();
  Strings wanted;
  for (const std::size_t index : listed.wanted) {
    wanted.push_back(std::to_string(first + index));
  }
  for (const Node* node : listed.nodes) {
    m_nodes.push_back(node);
    m_refs.push_back(node == nullptr ? TestRef::none : m_events.ref_of(*node));
  }
  return JsonObject()
      .text("type", "wanted")
      .number("first", first)
      .raw("nodes", "[" + join(wanted, ",") + "]");
}

void BridgeClient::take_node_event(Peer& peer, const std::string& type, const Json& event) {
  const TestRef test = ref_in(event);
  if (type == "output") {
    m_events.emit(event::Output{test, event["text"].text()});
  } else if (type == "place") {
    m_events.emit(event::TimeLimit{std::exchange(peer.place, test), {}});
  } else if (type == "broke") {
    m_events.emit(event::GroupFailed{test == TestRef::none ? TestRef::group : test,
                                     result_in(event, m_root)});
  } else if (test == TestRef::none) {
    return;
  } else if (type == "limit") {
    m_events.emit(event::TimeLimit{test, reported_milliseconds(event["ms"].number())});
  } else if (type == "start") {
    peer.running.push_back(test);
    m_events.emit(event::Started{test});
  } else if (type == "end") {
    std::erase(peer.running, test);
    m_events.emit(event::Ended{test, result_in(event, m_root)});
  }
}

void BridgeClient::take_run_event(const std::string& type, const Json& event) {
  if (type == "done") {
    m_conclusion = Finished{.is_cut_short = event["cutShort"].is_true()};
  } else if (type == "refused") {
    m_peers.clear();
    m_conclusion = Error{event["message"].text()};
  } else if (type == "coverage") {
    m_coverage_files.push_back(event["file"].text());
  } else if (type == "waiting") {
    m_events.emit(event::Waiting{event["on"].is_true()});
  } else if (type == "host") {
    m_events.emit(event::RanIn{{event["name"].text(), event["version"].text(),
                                event["backEnd"].text(), event["asked"].text()}});
  }
}

}  // namespace assay::javascript
