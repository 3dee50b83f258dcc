// The code actions that change sources.
#pragma once

#include "server/editor_state.hpp"

namespace assay::server {

constexpr std::string_view k_scaffold_command = "assay.scaffold";
constexpr std::string_view k_scaffold_kind = "refactor.assay.scaffold";

struct ActionPlace {
  const Client& client;
  const EditorState& editor;
  const Folder& folder;
  const std::string& file;
  /// From 1.
  int line = 0;
};

/// Quick fixes that add and remove the markers of what is declared on the line.
void add_marker_actions(const ActionPlace& place, const LiveProject& project, JsonArray& actions);
void add_scaffold_actions(const ActionPlace& place, JsonArray& actions);

}  // namespace assay::server
