#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/coverage.hpp"

namespace assay::dotnet {

/// The files of a Cobertura report that lie in the workspace, without those that builds generate.
Result<std::vector<FileCoverage>> read_cobertura(std::string_view xml, const std::string& root);

}  // namespace assay::dotnet
