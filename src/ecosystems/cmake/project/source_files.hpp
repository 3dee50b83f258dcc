#pragma once

#include <string_view>

#include "base/fs/file_index.hpp"

namespace assay::cmake {

bool is_cpp(std::string_view name);
bool is_build_folder(const std::string& folder, const FileIndex::FolderListing& listing);
/// Whether a file of this name is for a compiler.
bool is_compiled(std::string_view name);
/// The sources and scripts below a project's folder, vendored ones included.
Strings build_inputs(FileIndex& files, const std::string& folder);

}  // namespace assay::cmake
