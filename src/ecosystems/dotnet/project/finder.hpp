#pragma once

#include <string_view>
#include <vector>

#include "interfaces/services.hpp"
#include "model/run/left_out.hpp"
#include "model/run/selection.hpp"

namespace assay::dotnet {

constexpr std::string_view k_ecosystem_name = "dotnet";

/// A project goes by the path of its file, since a folder can hold several. A solution that cannot
/// be read and a project that a solution names in vain are projects too, so that a run reports
/// them.
std::vector<Project> find_projects(FileIndex& files, const Selection& selection);
/// The test projects among `paths` that were not found, as the solutions above them do not name
/// them.
std::vector<LeftOut> projects_left_out(FileIndex& files, const Strings& paths,
                                       const std::vector<const Project*>& found);
/// Why a project cannot be built at all.
Result<> check_presence(const Project& project, FileIndex& files);

}  // namespace assay::dotnet
