#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "model/run/selection.hpp"

namespace assay::cli {

/// Paths are taken from `current`, a folder in the workspace `root`. With no path and no id, that
/// folder is selected.
Result<Selection> selection_from(const Arguments& arguments, const std::string& root,
                                 const std::string& current);
/// Says that a selector matched nothing, and what to try.
std::string explain_mismatch(const Selector& selector, const std::string& root,
                             std::string_view noun);

}  // namespace assay::cli
