// Files that describe a project: package.json, an extension's manifest, MSBuild's files.
#pragma once

#include <string>

#include "base/fs/files.hpp"

namespace assay {

/// Parsed, such a file takes some twenty times its size.
constexpr std::size_t k_max_manifest_size = std::size_t{16} << 20;

inline Result<std::string> read_manifest_file(const std::string& path) {
  if (status_of(path).value_or(FileStatus()).size > k_max_manifest_size) {
    return fail("{} is larger than {} MiB", path, k_max_manifest_size >> 20);
  }
  return read_text(path);
}

}  // namespace assay
