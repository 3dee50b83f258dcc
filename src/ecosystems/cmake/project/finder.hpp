#pragma once

#include <string_view>
#include <vector>

#include "interfaces/ecosystem.hpp"

namespace assay::cmake {

constexpr std::string_view k_ecosystem_name = "cmake";

/// A project inside another counts as its own unless the outer one may add it as a subdirectory.
std::vector<Project> find_projects(FileIndex& files, const Selection& selection);
/// Whether a file of this name is for a compiler.
bool is_compiled(std::string_view name);
/// The sources and scripts below a project's folder, vendored ones included.
Strings build_inputs(FileIndex& files, const std::string& folder);

}  // namespace assay::cmake
