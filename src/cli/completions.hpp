#pragma once

#include "base/result.hpp"
#include "cli/command_outline.hpp"

namespace assay::cli {

/// The script for bash, zsh or fish.
Result<std::string> write_completions(const CommandOutline& program, std::string_view shell);

}  // namespace assay::cli
