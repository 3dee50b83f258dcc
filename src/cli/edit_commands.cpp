// The commands that change sources.
#include <set>

#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "engine/workspace/source_edits.hpp"
#include "model/run/picking.hpp"

namespace assay::cli {
namespace {

bool is_marked(const Node& node) {
  return node.declaration != nullptr && node.declaration->marker > Marker::none;
}

/// A marker is added to what is picked, and shown or removed wherever it is in that.
Nodes nodes_to_mark(const std::vector<Pick>& picks, bool adds) {
  Nodes nodes;
  std::set<Location> places;
  const auto take = [&](const Node& node) {
    if ((adds || is_marked(node)) &&
        places.insert({node.location.file, node.declaration->line, node.declaration->column})
            .second) {
      nodes.push_back(&node);
    }
  };
  for (const Pick& pick : picks) {
    if (const Node* nearest = markable_node(*pick.node)) {
      take(*nearest);
    }
    if (!adds) {
      for_each_node(*pick.node, take);
    }
  }
  return nodes;
}

std::string marker_line(const Node& node, Marker marker, const Invocation& invocation) {
  const std::string_view state = marker == Marker::focus ? "focused" : "excluded";
  if (invocation.arguments.json) {
    return JsonObject()
        .text("type", "marker")
        .text("id", node.id)
        .texts("path", node.path())
        .text("file", node.location.file)
        .number("line", node.declaration->line)
        .text_or_null("marker", marker == Marker::none ? "" : state)
        .line();
  }
  return fmt::format("{:9} {}  {}:{}\n", marker == Marker::none ? "unmarked" : state,
                     printable(join(node.path(), " > ")),
                     printable(relative_path(node.location.file, invocation.current)),
                     node.declaration->line);
}

}  // namespace

Result<ExitCode> focus_command(const Invocation& invocation) {
  const std::optional<Marker> marker = invocation.arguments.marker;
  const bool adds = marker > Marker::none;
  const auto projects = invocation.workspace.load(invocation.selection);
  SourceTexts texts(invocation.workspace.root());
  Edits edits;
  std::set<std::size_t> matched;
  bool has_picked = false;
  std::string lines;
  for (const LoadedProject& project : projects) {
    const Picks picks = select(invocation.selection, *project.tree, project.project.name);
    matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
    has_picked = has_picked || !picks.nodes.empty();
    for (const Node* node : nodes_to_mark(picks.nodes, adds)) {
      const Marker present = node->declaration->marker;
      if (marker && marker != present) {
        const Result<> added =
            add_marker_edits(*project.ecosystem, *project.tree, *node, *marker, texts, edits);
        if (!added) {
          return fail(added.error());
        }
      }
      lines += marker_line(*node, marker.value_or(present), invocation);
    }
  }
  if (const auto unmatched = invocation.selection.unmatched(matched);
      !unmatched.empty() || !has_picked) {
    invocation.explain_no_match(unmatched, !projects.empty());
    return ExitCode::no_match;
  }
  if (adds && lines.empty()) {
    return fail(
        "nothing that is selected can take a marker: give the FILE:LINE or the --id of a gotest "
        "suite "
        "or method, or of a JavaScript or Expecto test");
  }
  return texts.apply(edits).map([&] {
    invocation.console.write(Stream::output, lines);
    return ExitCode::passed;
  });
}

Result<ExitCode> scaffold_command(const Invocation& invocation) {
  return write_scaffold(invocation.workspace.files(), invocation.arguments.target)
      .map([&](const std::string& file) {
        invocation.console.write(Stream::output,
                                 printable(relative_path(file, invocation.current)) + "\n");
        return ExitCode::passed;
      });
}

}  // namespace assay::cli
