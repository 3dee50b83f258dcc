#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay::dotnet {

/// `.sln`, `.slnx` or `.slnf`.
bool is_solution_file(std::string_view path);
/// The absolute paths of the C#, F# and VB projects that it builds in its usual configuration.
Result<Strings> read_solution(const std::string& path);

}  // namespace assay::dotnet
