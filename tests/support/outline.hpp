// Trees as indented text, so that a test states a whole expectation at a glance.
#pragma once

#include <string>
#include <vector>

#include "model/tree/declaration.hpp"

namespace assay::test {

/// "key:line", with "*" for a computed name.
inline std::string outline(const std::vector<Declaration>& declarations, int depth = 0) {
  std::string text;
  for (const Declaration& each : declarations) {
    text += fmt::format("{:{}}{}:{}\n{}", "", 2 * depth, each.computed ? "*" : each.key, each.line,
                        outline(each.children, depth + 1));
  }
  return text;
}

/// "label file:line" for all below a node, with "?" after a provisional label.
inline std::string outline(const Node& parent, int depth = 0) {
  std::string text;
  for (const Node* node : parent.children) {
    const auto& [file, line, end_line] = node->location;
    text +=
        fmt::format("{:{}}{}{}{}\n{}", "", 2 * depth, node->label, node->confirmed ? "" : "?",
                    line == 0 ? "" : fmt::format(" {}:{}", file, line), outline(*node, depth + 1));
  }
  return text;
}

}  // namespace assay::test
