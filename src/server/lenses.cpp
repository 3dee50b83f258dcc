#include "server/lenses.hpp"

#include "base/text/unicode.hpp"
#include "server/bench_notes.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

bool has_failed_itself(const Node* test) {
  return test->kind != Kind::group && test->last &&
         (test->last->flaky ||
          (is_bad(test->last->verdict) && test->last->reason != Reason::build));
}

constexpr std::size_t k_max_hovered = 10;
constexpr std::size_t k_title_columns = 60;

/// What starts on a line. One declaration can make many nodes.
struct Line {
  Nodes nodes;
  /// Those that start with their first child, as a GoogleTest suite does.
  Nodes suites;
  Nodes benchmarks;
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
    if (line > 0 && file == source.file && node.parent->location != node.location) {
      Line& own = found[line];
      Nodes& tests = starts_with_child(node) ? own.suites : own.nodes;
      (node.kind == Kind::bench ? own.benchmarks : tests).push_back(&node);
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
  const std::string trends = node.kind == Kind::bench ? trends_of(node, project) : "";
  if (found == statuses.end() || !found->second.verdict) {
    return text + (trends.empty() ? "not run yet" : trends);
  }
  const Status& status = found->second;
  const Verdict verdict = status.verdict.value_or(Verdict::errored);
  if (!trends.empty() && !is_bad(verdict)) {
    return text + trends;
  }
  text += name_of(verdict);
  if (node.last && node.last->verdict == status.verdict) {
    text += fmt::format("{} in {}", node.last->flaky ? " after a retry" : "",
                        format_duration(node.last->duration));
  }
  if (status.stale) {
    // An imported result names no inputs.
    text += node.last && node.last->inputs != k_no_hash ? " (stale: its code has changed since)"
                                                        : " (stale: it may be of other code)";
  }
  const std::string message = project.failure_of(node).value_or(TestResult()).message;
  return message.empty() ? text : text + "\n" + printable_block(message);
}

bool holds_only_benchmarks(const Node* node) {
  return node->kind == Kind::bench || (node->kind == Kind::group && !node->children.empty() &&
                                       std::ranges::all_of(node->children, holds_only_benchmarks));
}

bool has_benchmarks(const Node* suite) {
  return std::ranges::count(suite->children, Kind::bench, &Node::kind) > 0;
}

class LensWriter {
 public:
  LensWriter(const OpenSource& source, const std::map<std::string, std::size_t>& pending)
      : m_source(source), m_pending(pending) {}

  std::string write() {
    const auto by_line = nodes_by_line(m_source);
    if (std::ranges::any_of(by_line, [](const auto& each) { return has_tests(each.second); })) {
      const auto& scans = m_source.project.tree->scans();
      const auto scan = std::ranges::find(scans, m_source.file, &FileScan::file);
      m_range = range_on(scan == scans.end() ? 1 : scan->heading_line, 0, 0);
      add("Run File", k_run_command, selecting(m_source, "files", {m_source.file}));
      add(fmt::format("Run {}", m_source.project.saved.ecosystem->project_noun), k_run_command,
          selecting(m_source, {&m_source.project.tree->root()}));
    }
    for (const auto& [number, line] : by_line) {
      m_range = range_on(number, 0, 0);
      add_tests(line.nodes, "");
      add_tests(line.suites, " Suite");
      add_benchmarks(line);
    }
    return m_lenses.json();
  }

 private:
  static bool has_tests(const Line& line) {
    return !std::ranges::all_of(line.nodes, holds_only_benchmarks) || !line.suites.empty();
  }

  void add(std::string_view title, std::string_view name, std::string_view arguments) {
    m_lenses.add(
        JsonObject().object("range", m_range).object("command", command(title, name, arguments)));
  }

  void add_tests(const Nodes& nodes, const std::string& noun) {
    if (std::ranges::all_of(nodes, holds_only_benchmarks)) {
      return;
    }
    const std::string arguments = selecting(m_source, nodes);
    add("Run" + noun, k_run_command, arguments);
    if (nodes.front()->kind == Kind::fuzz) {
      add("Fuzz", k_fuzz_command, selecting(m_source, nodes, JsonObject().flag("asks", true)));
      add("Debug Seeds", k_debug_command, arguments);
      const auto pending = m_pending.find(nodes.front()->id);
      if (pending != m_pending.end() && pending->second > 0) {
        add("Promote " + count_of(pending->second, "Crasher"), k_promote_command, arguments);
      }
      return;
    }
    add("Debug" + noun, k_debug_command, arguments);
    if (noun.empty() && std::ranges::any_of(nodes, has_failed_itself)) {
      add("Find Cause", k_flaky_command, arguments);
    }
    if (noun.empty() && std::ranges::any_of(nodes, has_snapshots)) {
      add("Update Snapshots", k_run_command,
          selecting(m_source, nodes, JsonObject().flag("updateSnapshots", true)));
    }
  }

  void add_benchmarks(const Line& line) {
    if (std::ranges::any_of(line.nodes, has_benchmarks)) {
      add("Bench Suite", k_bench_command, selecting(m_source, line.nodes));
    }
    if (line.benchmarks.empty()) {
      return;
    }
    add("Bench", k_bench_command, selecting(m_source, line.benchmarks));
    add("5x", k_bench_command,
        selecting(m_source, line.benchmarks, JsonObject().number("count", 5)));
    // A lens with no command is only text.
    for (const std::string& title : annotations_of(line.benchmarks, m_source.project)) {
      add(title, "", "[]");
    }
  }

  const OpenSource& m_source;
  const std::map<std::string, std::size_t>& m_pending;
  JsonArray m_lenses;
  JsonObject m_range = range_on(1, 0, 0);
};

}  // namespace

std::string code_lenses(const OpenSource& source,
                        const std::map<std::string, std::size_t>& pending) {
  return LensWriter(source, pending).write();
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
  const Line found = nodes_by_line(source)[line];
  const Nodes& nodes = found.nodes.empty() ? found.benchmarks : found.nodes;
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
