#include <algorithm>
#include <set>
#include <unordered_set>

#include "cli/commands.hpp"
#include "engine/affected/staleness.hpp"
#include "engine/workspace/left_out_search.hpp"
#include "model/run/picking.hpp"
#include "report/run/json_report.hpp"
#include "report/tree/list_text.hpp"

namespace assay::cli {
namespace {

/// The picked nodes with all that is above and below them, parents first.
Nodes nodes_to_show(const std::vector<Pick>& picks) {
  Nodes nodes;
  std::unordered_set<const Node*> shown_parents;
  for (const Pick& pick : picks) {
    const auto position = std::ssize(nodes);
    for (const Node* above = pick.node->parent;
         above != nullptr && shown_parents.insert(above).second; above = above->parent) {
      nodes.insert(nodes.begin() + position, above);
    }
    for_each_node(*pick.node, [&](const Node& node) { nodes.push_back(&node); });
  }
  return nodes;
}

/// Problems go to standard error, so that the listing stays whole.
Result<ExitCode> refresh(const Invocation& invocation, LoadedRun& loaded) {
  TextReport report = invocation.text_report(Stream::errors, TextReport::Detail::failures);
  return invocation.run(loaded, report).map([](const RunOutcome& run) {
    if (run.interrupted) {
      return ExitCode::interrupted;
    }
    return run.summary.errored > 0 ? ExitCode::failed : ExitCode::passed;
  });
}

}  // namespace

Result<ExitCode> list_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  RunRequest request = invocation.request();
  request.options = {.only_discover = true};
  Result<LoadedRun> loaded = load_now(std::move(request));
  if (!loaded) {
    return fail(loaded.error());
  }
  Workspace& workspace = *loaded->workspace;
  const std::vector<LoadedProject>& projects = loaded->projects;
  auto status = arguments.refresh ? refresh(invocation, *loaded) : ExitCode::passed;
  if (!status || status == ExitCode::interrupted) {
    return status;
  }

  const Statuses statuses = statuses_of(workspace, projects);
  const Style style = invocation.style(Stream::output);
  std::set<std::size_t> matched;
  bool has_shown_any = false;
  for (const LoadedProject& project : projects) {
    if (!project.is_shown()) {
      continue;
    }
    const Picks picks = select(invocation.selection, *project.tree, project.project.name);
    matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
    std::string text;
    for (const Node* node : nodes_to_show(picks.nodes)) {
      const auto known = statuses.find(node);
      ListEntry listed{*node, known == statuses.end() ? Status() : known->second};
      if (arguments.show_history) {
        listed.history = workspace.store().history(node->id);
      }
      text +=
          arguments.json ? node_as_json(listed) : node_as_text(listed, style, arguments.show_ids);
    }
    has_shown_any = has_shown_any || !text.empty();
    invocation.console.write(Stream::output, text);
    for (const auto& [topic, place, message] : project.tree->remarks()) {
      if (topic != SourceDiagnostic::Topic::focus) {
        invocation.warn(fmt::format("{}:{}: {}", place.file, place.line, message));
      }
    }
  }
  std::ranges::for_each(workspace.flush(), [&](const auto& warning) { invocation.warn(warning); });
  invocation.name_left_out(find_left_out(workspace, invocation.selection, projects));

  const auto unmatched = invocation.selection.unmatched(matched);
  if (has_shown_any && unmatched.empty()) {
    return status;
  }
  invocation.explain_no_match(unmatched, !projects.empty());
  return status == ExitCode::passed ? ExitCode::no_match : status;
}

}  // namespace assay::cli
