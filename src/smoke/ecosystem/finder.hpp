#pragma once

#include "interfaces/ecosystem.hpp"
#include "smoke/profile.hpp"

namespace assay::smoke {

std::vector<Project> find_extensions(FileIndex& files, const Selection& selection,
                                     const Settings& settings);
Result<AppProfile> profile_of(const Project& project, const FileIndex& files,
                              const Settings& settings);
/// The paths that its bundle may have.
Strings bundles_of(const Project& project, const AppProfile& profile, const FileIndex& files);

/// The hooks that a built-in profile's manifest declares.
FileScan scan_manifest(const std::string& file, std::string_view text);

}  // namespace assay::smoke
