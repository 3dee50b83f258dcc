#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace assay::go {

/// What assay needs from a go.mod or a go.work. Their errors are left for the go command to report.
struct Manifest {
  std::string module;
  Strings uses;
  Strings ignored;

  /// Whether an `ignore` directive covers a folder, given relative to the module.
  [[nodiscard]] bool ignores(std::string_view folder) const;
};

Manifest parse_manifest(std::string_view text);
Manifest read_manifest(const std::string& path);
/// The nearest file of that name in a folder or above it.
std::optional<std::string> find_upwards(std::string folder, std::string_view name);

}  // namespace assay::go
