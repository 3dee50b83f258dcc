#include "server/tree_feed.hpp"

#include "report/run/json_report.hpp"

namespace assay::server {
namespace {

/// An editor draws between two messages, so none should take it long.
constexpr std::size_t k_change_size = std::size_t{256} << 10;

/// A row of a parameterised test, without the names of its test and suite, which all its rows
/// repeat. Empty for any other node.
std::string short_label_of(const Node& node) {
  const Node* test = node.parent;
  if (test == nullptr || test->parent == nullptr || test->declaration == nullptr ||
      !test->declaration->covers_children || test->label.empty()) {
    return "";
  }
  if (std::string_view rest = node.label;
      consume(rest, test->label) && trim(rest).starts_with('(')) {
    return std::string(trim(rest));
  }
  const std::string_view suite = test->parent->label;
  const auto at_test = node.label.rfind("." + test->label);
  const auto at_suite = node.label.rfind(suite, at_test - suite.size());
  if (at_test == std::string::npos || at_test < suite.size() || at_suite == std::string::npos) {
    return "";
  }
  // Of `Small/Suite/0.Test/1`, the numbers and the instance's name are left.
  const std::size_t past_suite = at_suite + suite.size();
  return fmt::format("{}…{}{}", node.label.substr(0, at_suite),
                     node.label.substr(past_suite, at_test - past_suite),
                     node.label.substr(at_test + 1 + test->label.size()));
}

JsonObject describe(const Node& node) {
  JsonObject json;
  json.text("id", node.id)
      .text_or_null("parent", node.parent == nullptr ? std::string_view() : node.parent->id)
      .text("kind", name_of(node.kind))
      .text("label", node.label)
      .text_or_null("file", node.location.file)
      .number_or_null("line", node.location.line)
      .number_or_null("endLine", node.location.end_line);
  if (const std::string label = short_label_of(node); !label.empty()) {
    json.text("shortLabel", label);
  }
  if (!node.description.empty()) {
    json.text("description", node.description);
  }
  if (!node.tags.empty()) {
    json.texts("tags", node.tags);
  }
  return json;
}

/// What keeps a group's tests from being built or found. A root speaks for its tests' build.
std::string error_of(const Node& group, const LiveProject& project) {
  std::string error;
  const auto look_at = [&](const Node& node) {
    if (error.empty() && node.last && node.last->verdict == Verdict::errored &&
        (&node == &group || node.last->reason == Reason::build) && project.still_holds(node)) {
      error = project.failure_of(node).value_or(TestResult()).message;
    }
  };
  if (group.parent == nullptr) {
    for_each_node(group, look_at);
  } else {
    look_at(group);
  }
  return error;
}

std::string describe(const Node& node, const LiveProject& project, const Statuses& statuses) {
  JsonObject json = describe(node);
  if (const auto status = statuses.find(&node); status != statuses.end()) {
    json.text("verdict", name_of(status->second.verdict.value_or(Verdict::errored)))
        .flag("stale", status->second.stale);
  }
  if (const auto& last = node.last) {
    JsonObject result;
    add_result(result,
               project.failure_of(node).value_or(TestResult{
                   .verdict = last->verdict, .flaky = last->flaky, .duration = last->duration}));
    json.object("result", result.flag("stale", project.is_stale(node)));
  }
  if (const std::string error = node.kind == Kind::group ? error_of(node, project) : "";
      !error.empty()) {
    json.text("error", error);
  }
  if (node.parent == nullptr) {
    std::size_t below = 0;
    for_each_node(node, [&](const Node&) { ++below; });
    json.number("size", below - 1);
  }
  return json.json();
}

}  // namespace

void TreeFeed::follow(const std::string& project) {
  if (Copy& copy = m_copies[project]; !std::exchange(copy.is_followed, true)) {
    copy.version = 0;
  }
}

void TreeFeed::sync(const LiveTree::Projects& projects, const std::string& problem) {
  if (!m_is_started) {
    return;
  }
  m_has_news = m_has_news || std::exchange(m_problem, problem) != problem;
  for (const auto& [id, project] : projects) {
    sync_project(m_copies[id], project);
  }
  for (auto& [id, copy] : m_copies) {
    if (!projects.contains(id)) {
      copy.version = std::numeric_limits<std::uint64_t>::max();
      remove_outdated(copy);
    }
  }
  flush();
}

void TreeFeed::sync_project(Copy& copy, const LiveProject& project) {
  if (std::exchange(copy.version, project.version) == project.version) {
    return;
  }
  // Its root may look the same, but a report that the client holds is out of date.
  m_has_news = m_has_news || !copy.is_followed;
  const Statuses statuses = project.statuses();
  const auto sync_node = [&](const Node& node) {
    const std::string json = describe(node, project, statuses);
    const Hash content = Hasher().add(json).value();
    Sent& sent = copy.nodes[node.id];
    sent.version = project.version;
    if (std::exchange(sent.content, content) != content) {
      queue(json);
    }
  };
  const Node& root = project.tree->root();
  if (copy.is_followed) {
    for_each_node(root, sync_node);
  } else {
    sync_node(root);
  }
  remove_outdated(copy);
}

void TreeFeed::remove_outdated(Copy& copy) {
  std::erase_if(copy.nodes, [&](const auto& entry) {
    const bool goes = entry.second.version != copy.version && !entry.second.is_pinned;
    if (goes) {
      m_removed.push_back(entry.first);
    }
    return goes;
  });
}

void TreeFeed::pin(const Node& node, const LiveTree::Projects& projects) {
  if (!m_is_started) {
    return;
  }
  const std::string& root = node.root().id;
  Copy& copy = m_copies[root];
  if (const auto known = copy.nodes.find(node.id);
      known != copy.nodes.end() && known->second.is_pinned) {
    return;
  }
  if (node.parent != nullptr) {
    pin(*node.parent, projects);
  } else if (follow(root); projects.contains(root)) {
    sync_project(copy, projects.at(root));
  }
  Sent& sent = copy.nodes[node.id];
  sent.is_pinned = true;
  if (sent.content == k_no_hash) {
    const std::string json = describe(node).json();
    sent.content = Hasher().add(json).value();
    queue(json);
  }
}

void TreeFeed::unpin() {
  for (auto& [id, copy] : m_copies) {
    for (auto& [node, sent] : copy.nodes) {
      if (std::exchange(sent.is_pinned, false) && sent.version != copy.version) {
        copy.version = 0;
      }
    }
  }
}

void TreeFeed::queue(const std::string& node) {
  // A client applies the removals last, and this may be one that is coming back.
  if (!m_removed.empty() || m_changed.bytes() > k_change_size) {
    flush();
  }
  m_changed.raw(node);
}

void TreeFeed::flush() {
  if (std::exchange(m_has_news, false) || !m_changed.empty() || !m_removed.empty()) {
    m_client.notify("assay/tree", JsonObject()
                                      .text("folder", m_folder_uri)
                                      .raw("changed", std::exchange(m_changed, {}).json())
                                      .texts("removed", std::exchange(m_removed, {}))
                                      .text_or_null("problem", m_problem));
  }
}

}  // namespace assay::server
