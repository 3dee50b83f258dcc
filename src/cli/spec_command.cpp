#include "cli/commands.hpp"
#include "engine/affected/staleness.hpp"
#include "engine/workspace/failure_places.hpp"
#include "model/run/picking.hpp"
#include "report/tree/spec_formats.hpp"

namespace assay::cli {

Result<ExitCode> spec_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const auto format =
      spec_format_named(arguments.format.value_or(arguments.json ? "json" : "text"));
  if (!format) {
    return fail("--format {}", format.error().message);
  }
  Workspace& workspace = invocation.workspace;
  const auto projects = workspace.load(invocation.selection);
  const Statuses statuses = statuses_of(workspace, projects);
  std::set<std::size_t> matched;
  Spec spec;
  for (const LoadedProject& project : projects) {
    const Picks picks = select(invocation.selection, *project.tree, project.project.name);
    matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
    Nodes nodes;
    std::ranges::transform(picks.nodes, std::back_inserter(nodes), &Pick::node);
    spec.add(nodes, statuses,
             FailurePlaces(workspace.root()).read(workspace.store(), *project.tree));
  }
  std::ranges::for_each(workspace.flush(), [&](const auto& warning) { invocation.warn(warning); });
  if (!spec.projects.empty()) {
    invocation.console.write(Stream::output,
                             write_spec(spec, *format, invocation.style(Stream::output)));
  }

  const auto unmatched = invocation.selection.unmatched(matched);
  if (!spec.projects.empty() && unmatched.empty()) {
    return ExitCode::passed;
  }
  invocation.explain_no_match(unmatched, !projects.empty());
  return ExitCode::no_match;
}

}  // namespace assay::cli
