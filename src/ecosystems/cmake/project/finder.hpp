#pragma once

#include <string_view>
#include <vector>

#include "interfaces/ecosystem.hpp"

namespace assay::cmake {

constexpr std::string_view k_ecosystem_name = "cmake";

/// A project inside another counts as its own unless the outer one may add it as a subdirectory.
std::vector<Project> find_projects(FileIndex& files, const Selection& selection);

}  // namespace assay::cmake
