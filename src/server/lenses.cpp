#include "server/lenses.hpp"

#include "base/unicode.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

constexpr std::size_t k_max_hovered = 10;
constexpr std::size_t k_title_columns = 60;

/// What starts on a line. One declaration can make many nodes.
struct Line {
  Nodes nodes;
  /// Those that start with their first child, as a GoogleTest suite does.
  Nodes suites;
};

bool starts_with_child(const Node& node) {
  return std::ranges::any_of(node.children, [&](const Node* child) {
    return child->location.line == node.location.line &&
           child->location.file == node.location.file && child->location != node.location;
  });
}

bool has_snapshots(const Node* node) {
  return node->declaration != nullptr && node->declaration->has_snapshots;
}

/// A node in the very place of its parent comes with that.
std::map<int, Line> nodes_by_line(const OpenSource& source) {
  std::map<int, Line> found;
  for_each_node(source.project.tree->root(), [&](const Node& node) {
    const auto& [file, line, end_line] = node.location;
    if (line > 0 && node.kind != Kind::bench && file == source.file &&
        node.parent->location != node.location) {
      (starts_with_child(node) ? found[line].suites : found[line].nodes).push_back(&node);
    }
  });
  return found;
}

/// The arguments of a command: those of `assay/run`.
std::string selecting(const OpenSource& source, std::string_view field, const Strings& values,
                      JsonObject order = {}) {
  return JsonArray().add(order.text("folder", source.folder_uri).texts(field, values)).json();
}

std::string selecting(const OpenSource& source, const Nodes& nodes, JsonObject order = {}) {
  Strings ids;
  std::ranges::transform(nodes, std::back_inserter(ids), &Node::id);
  return selecting(source, "ids", ids, std::move(order));
}

JsonObject command(std::string_view title, std::string_view name, std::string_view arguments) {
  return std::move(
      JsonObject().text("title", title).text("command", name).raw("arguments", arguments));
}

std::string account_of(const Node& node, const LiveProject& project, const Statuses& statuses) {
  std::string text = printable(join(node.path(), " > ")) + "\n";
  const auto found = statuses.find(&node);
  const Status status = found == statuses.end() ? Status() : found->second;
  if (!status.verdict) {
    return text + "not run yet";
  }
  text += name_of(*status.verdict);
  if (node.last && node.last->verdict == status.verdict) {
    text += fmt::format("{} in {}", node.last->flaky ? " after a retry" : "",
                        format_duration(node.last->duration));
  }
  text += status.stale ? " (stale: its code has changed since)" : "";
  const std::string message = project.failure_of(node).value_or(TestResult()).message;
  return message.empty() ? text : text + "\n" + printable_block(message);
}

}  // namespace

std::string code_lenses(const OpenSource& source) {
  const auto by_line = nodes_by_line(source);
  JsonArray lenses;
  const auto add = [&](const std::string& range, const JsonObject& action) {
    lenses.add(JsonObject().raw("range", range).object("command", action));
  };
  if (!by_line.empty()) {
    const std::string top = range_on(1, 0, 0).json();
    add(top, command("Run File", k_run_command, selecting(source, "files", {source.file})));
    add(top, command(fmt::format("Run {}", source.project.saved.adapter->project_noun()),
                     k_run_command, selecting(source, {&source.project.tree->root()})));
  }
  for (const auto& [number, line] : by_line) {
    const std::string range = range_on(number, 0, 0).json();
    const auto offer = [&](const Nodes& nodes, std::string_view run, std::string_view debug) {
      if (!nodes.empty()) {
        const std::string arguments = selecting(source, nodes);
        add(range, command(run, k_run_command, arguments));
        add(range, command(debug, k_debug_command, arguments));
      }
    };
    offer(line.nodes, "Run", "Debug");
    offer(line.suites, "Run Suite", "Debug Suite");
    if (std::ranges::any_of(line.nodes, has_snapshots)) {
      add(range,
          command("Update Snapshots", k_run_command,
                  selecting(source, line.nodes, JsonObject().flag("updateSnapshots", true))));
    }
  }
  return lenses.json();
}

bool is_wanted_kind(std::string_view kind, const Strings& only) {
  return only.empty() || std::ranges::any_of(only, [&](const std::string& each) {
           return fmt::format("{}.", kind).starts_with(each + ".");
         });
}

void add_run_actions(const OpenSource& source, int line, const Strings& only, JsonArray& actions) {
  Nodes innermost;
  for (const auto& [start, found] : nodes_by_line(source)) {
    for (const Nodes* nodes : {&found.suites, &found.nodes}) {
      if (!nodes->empty() && start <= line &&
          line <= std::max(start, nodes->front()->location.end_line)) {
        innermost = *nodes;
      }
    }
  }
  for (const auto& [verb, name] : {std::pair{"Run", k_run_command}, {"Debug", k_debug_command}}) {
    const std::string kind = fmt::format("source.{}", name);
    if (!innermost.empty() && is_wanted_kind(kind, only)) {
      const std::string title = fmt::format(
          "{} {}", verb, fit_columns(printable(innermost.front()->label), k_title_columns));
      actions.add(JsonObject()
                      .text("title", title)
                      .text("kind", kind)
                      .object("command", command(title, name, selecting(source, innermost))));
    }
  }
}

std::string hover(const OpenSource& source, int line) {
  const Nodes nodes = nodes_by_line(source)[line].nodes;
  if (nodes.empty()) {
    return "null";
  }
  const Statuses statuses = source.project.statuses();
  Strings accounts;
  for (const Node* node : nodes) {
    if (accounts.size() == k_max_hovered) {
      accounts.push_back(fmt::format("and {} more", nodes.size() - k_max_hovered));
      break;
    }
    accounts.push_back(account_of(*node, source.project, statuses));
  }
  // Never Markdown: names and messages are the user's text.
  return JsonObject()
      .object("contents",
              JsonObject().text("kind", "plaintext").text("value", join(accounts, "\n\n")))
      .json();
}

}  // namespace assay::server
