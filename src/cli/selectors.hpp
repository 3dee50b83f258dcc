#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "model/selection.hpp"

namespace assay::cli {

/// Paths are taken from `root`, the workspace.
Result<Selection> selection_from(const Arguments& arguments, const std::string& root);
/// Says that a selector matched nothing, and what to try.
std::string explain_mismatch(const Selector& selector, const std::string& root,
                             std::string_view noun);

}  // namespace assay::cli
