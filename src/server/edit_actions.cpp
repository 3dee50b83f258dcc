#include "server/edit_actions.hpp"

#include "base/fs/paths.hpp"
#include "engine/workspace/source_edits.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

/// With versions, the editor refuses an edit of a document that has changed since.
JsonObject workspace_edit(const ActionPlace& place, const Edits& edits, SourceTexts& texts) {
  JsonArray documents;
  JsonObject changes;
  for (const auto& [file, own] : edits) {
    const std::string_view text = texts.read(file).value_or("");
    const std::string path = join_path(place.folder.path(), file);
    JsonArray list;
    for (const TextEdit& edit : own) {
      list.add(JsonObject()
                   .object("range", range_of(text, edit.offset, edit.size))
                   .text("newText", edit.text));
    }
    changes.raw(uri_of_path(path), list.json());
    documents.add(JsonObject()
                      .object("textDocument", JsonObject()
                                                  .text("uri", uri_of_path(path))
                                                  .raw("version", place.editor.version_of(path)))
                      .raw("edits", list.json()));
  }
  return place.client.takes_versioned_edits()
             ? JsonObject().raw("documentChanges", documents.json())
             : JsonObject().object("changes", changes);
}

std::string title_for(const Node& node, Marker marker) {
  const std::string_view what = node.kind == Kind::group ? "this suite" : "this test";
  if (marker == Marker::none) {
    return fmt::format("{} {}", node.declaration->marker == Marker::focus ? "Unfocus" : "Include",
                       what);
  }
  return fmt::format("{} {}", marker == Marker::focus ? "Focus" : "Exclude", what);
}

}  // namespace

void add_marker_actions(const ActionPlace& place, const LiveProject& project, JsonArray& actions) {
  const Node* found = nullptr;
  for_each_node(project.tree->root(), [&](const Node& node) {
    if (node.declaration != nullptr && node.declaration->line == place.line &&
        node.location.file == place.file && markable_node(node) == &node &&
        (found == nullptr || found->declaration->marker == Marker::none)) {
      found = &node;
    }
  });
  SourceTexts texts(place.folder.path(), std::bind_front(&Folder::text_of, &place.folder));
  for (const Marker marker : {Marker::none, Marker::focus, Marker::exclusion}) {
    Edits edits;
    if (found != nullptr && marker != found->declaration->marker &&
        add_marker_edits(*project.saved.ecosystem, *project.tree, *found, marker, texts, edits)) {
      actions.add(JsonObject()
                      .text("title", title_for(*found, marker))
                      .text("kind", "quickfix")
                      .object("edit", workspace_edit(place, edits, texts)));
    }
  }
}

void add_scaffold_actions(const ActionPlace& place, JsonArray& actions) {
  for (const auto& [title, target] :
       scaffold_targets(place.file, place.folder.text_of(place.file).value_or(""), place.line)) {
    const JsonObject order = JsonObject().text("folder", place.folder.uri()).text("target", target);
    actions.add(JsonObject()
                    .text("title", title)
                    .text("kind", k_scaffold_kind)
                    .object("command", JsonObject()
                                           .text("title", title)
                                           .text("command", k_scaffold_command)
                                           .raw("arguments", JsonArray().add(order).json())));
  }
}

}  // namespace assay::server
