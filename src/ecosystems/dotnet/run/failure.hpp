#pragma once

#include <string>
#include <string_view>

#include "model/run/verdict.hpp"

namespace assay::dotnet {

/// Fills in a result's message, compared values, frames and location. Paths in the workspace
/// become relative to `root`.
void describe_failure(TestResult& result, std::string_view message, std::string_view stack_trace,
                      const std::string& root);
/// A path from an assembly's symbols, which may be empty.
std::string source_path(std::string_view path, const std::string& root);

}  // namespace assay::dotnet
