// The files of runtime/, which run inside tested processes and reports. The build embeds them.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace assay {

struct RuntimeFile {
  /// Below runtime/.
  std::string_view path;
  std::string_view text;
};

std::span<const RuntimeFile> runtime_files();
/// Of one of those.
std::string_view runtime_text(std::string_view path);

/// Writes one folder of runtime/ into `parent`, and gives its new path.
Result<std::string> unpack_runtime(std::string_view name, const std::string& parent);

}  // namespace assay
