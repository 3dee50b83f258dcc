#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "report/listed_node.hpp"
#include "report/style.hpp"

namespace assay {

/// An indented line of the tree.
std::string node_as_text(const ListedNode& listed, const Style& style, bool with_id);
std::string findings_as_text(const std::vector<Finding>& findings, const Style& style);

}  // namespace assay
