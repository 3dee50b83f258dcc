#pragma once

#include <string_view>
#include <vector>

#include "interfaces/ecosystem.hpp"

namespace assay::go {

constexpr std::string_view k_ecosystem_name = "go";

/// The packages with test files, in the folders that `./...` covers.
std::vector<Project> find_projects(FileIndex& files, const Selection& selection);

}  // namespace assay::go
