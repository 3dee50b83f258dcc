// The files of runtime/, which run inside tested processes and reports, and those of profiles/. The
// build embeds them.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace assay {

struct RuntimeFile {
  /// Below runtime/, or starting with "profiles/".
  std::string_view path;
  std::string_view text;
};

std::span<const RuntimeFile> runtime_files();
/// Of one of those.
std::string_view runtime_text(std::string_view path);

/// Of a file on the disk if the path is absolute, else of one of those.
Result<std::string> read_embedded_or_file(const std::string& path);
bool is_embedded_or_file(const std::string& path);

/// Writes one folder of runtime/ into `parent`, and gives its new path.
Result<std::string> unpack_runtime(std::string_view name, const std::string& parent);
/// The same for a `cache` that lasts, where each version is written once.
Result<std::string> cache_runtime(std::string_view name, const std::string& cache);

}  // namespace assay
