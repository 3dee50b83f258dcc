#include "ecosystems/javascript/run/bridge_client.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/excerpt.hpp"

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

Task<Ending> BridgeClient::follow() {
  while (!is_over()) {
    const std::optional<Message> message = co_await m_session.receive();
    if (!message) {
      m_ending.culprit = only_place();
      co_return m_ending;
    }
    if (message->kind == Message::Kind::event) {
      take(message->peer, message->event);
    } else if (message->kind == Message::Kind::output) {
      m_attempt.output(only_running_test(), message->output);
    } else if (const Peer gone = std::exchange(m_peers[message->peer], {}); gone.place != nullptr) {
      m_ending.culprit = gone.running.empty()
                             ? gone.place
                             : (gone.running.size() == 1 ? gone.running.front() : nullptr);
      m_ending.how = "the test's worker process ended";
      co_return m_ending;
    }
  }
  m_ending.orderly = true;
  co_return m_ending;
}

/// Workers have connections of their own, so their last events can come after the main one's.
bool BridgeClient::is_over() const {
  return m_is_done && std::ranges::none_of(
                          m_peers, [](const auto& peer) { return peer.second.place != nullptr; });
}

const Node* BridgeClient::only_place() const {
  Nodes places;
  for (const auto& [number, peer] : m_peers) {
    if (!peer.running.empty()) {
      return nullptr;
    }
    if (peer.place != nullptr) {
      places.push_back(peer.place);
    }
  }
  return places.size() == 1 ? places.front() : nullptr;
}

const Node* BridgeClient::only_running_test() const {
  Nodes running;
  for (const auto& [number, peer] : m_peers) {
    running.insert(running.end(), peer.running.begin(), peer.running.end());
  }
  return running.size() == 1 ? running.front() : nullptr;
}

const Node* BridgeClient::node_in(const Json& event) const {
  const auto number = static_cast<std::size_t>(event["node"].integer());
  return !event["node"].is_null() && number < m_nodes.size() ? m_nodes[number] : nullptr;
}

void BridgeClient::take(int number, const Json& event) {
  const std::string type = event["type"].text();
  if (type == "files" || type == "listing") {
    take_listing(number, event);
  } else if (event["node"].exists()) {
    take_node_event(m_peers[number], type, event);
  } else {
    take_run_event(type, event);
  }
}

void BridgeClient::take_listing(int number, const Json& event) {
  const Node* group = event["files"].exists() ? &m_group : node_in(event);
  ListingReply listed;
  if (group == &m_group) {
    std::vector<ListedNode> files;
    for (const Json& entry : event["files"].items()) {
      const std::string file = shorten_path(entry["file"].text(), m_root);
      const std::string variant = entry["variant"].text();
      files.push_back({{.key = file,
                        .label = variant.empty() ? "" : fmt::format("{} ({})", file, variant),
                        .kind = Kind::group,
                        .location = {file}}});
    }
    listed = m_attempt.listed(*group, std::move(files));
  } else if (group != nullptr) {
    listed = m_attempt.listed(*group, listings_in(event["children"], group->location.file));
  }
  Strings wanted;
  for (const std::size_t index : listed.wanted) {
    wanted.push_back(std::to_string(m_nodes.size() + index));
  }
  m_session.send(number, JsonObject()
                             .text("type", "wanted")
                             .number("first", m_nodes.size())
                             .raw("nodes", "[" + join(wanted, ",") + "]"));
  m_nodes.insert(m_nodes.end(), listed.nodes.begin(), listed.nodes.end());
}

void BridgeClient::take_node_event(Peer& peer, const std::string& type, const Json& event) {
  const Node* node = node_in(event);
  if (type == "output") {
    m_attempt.output(node, event["text"].text());
  } else if (type == "place") {
    if (const Node* left = std::exchange(peer.place, node)) {
      m_attempt.limit(*left, {});
    }
  } else if (type == "broke") {
    m_attempt.broke(node == nullptr ? m_group : *node, result_in(event, m_root));
  } else if (node == nullptr) {
    return;
  } else if (type == "limit") {
    m_attempt.limit(*node, reported_milliseconds(event["ms"].number()));
  } else if (type == "start") {
    peer.running.push_back(node);
    m_attempt.started(*node);
  } else if (type == "end") {
    std::erase(peer.running, node);
    m_attempt.ended(*node, result_in(event, m_root));
  }
}

void BridgeClient::take_run_event(const std::string& type, const Json& event) {
  if (type == "done") {
    m_is_done = true;
    m_ending.cut_short = event["cutShort"].is_true();
  } else if (type == "refused") {
    m_is_done = true;
    m_peers.clear();
    m_ending.exit = fail("{}", event["message"].text());
  } else if (type == "coverage") {
    m_coverage_files.push_back(event["file"].text());
  } else if (type == "waiting") {
    m_attempt.set_waiting(event["on"].is_true());
  } else if (type == "host") {
    m_attempt.ran_in({event["name"].text(), event["version"].text(), event["backEnd"].text(),
                      event["asked"].text()});
  }
}

}  // namespace assay::javascript
