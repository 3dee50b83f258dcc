#pragma once

#include <string>
#include <vector>

#include "engine/workspace/workspace.hpp"

namespace assay {

/// A file's stamp, unless the file could still change and keep it.
Hash settled_stamp(const std::string& path);

/// The scans of each project's sources. Unchanged files come from the store, and the others are
/// read on all processors.
std::vector<std::vector<FileScan>> scan_projects(const std::vector<LoadedProject>& projects,
                                                 const std::string& root, Store& store,
                                                 Strings& warnings);

}  // namespace assay
