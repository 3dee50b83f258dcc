#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/process/environment.hpp"
#include "base/text/text.hpp"

namespace assay::go {

/// What assay needs from a go.mod or a go.work. Their errors are left for the go command to report.
struct Manifest {
  std::string module;
  Strings uses;
  Strings ignored;
  /// Versions by module path.
  std::map<std::string, std::string, std::less<>> requirements;
  /// Module paths.
  Strings replaced;
  Strings tools;

  /// Whether an `ignore` directive covers a folder, given relative to the module.
  [[nodiscard]] bool ignores(std::string_view folder) const;
};

Manifest parse_manifest(std::string_view text);
Manifest read_manifest(const std::string& path);
/// The modules of a go.work, as absolute paths without links.
Strings used_folders(const std::string& work_file);
/// The go.work that a module is built in. Empty if there is none, or if it does not list the
/// module.
std::string work_file_of(const std::string& folder, const Environment& environment);

}  // namespace assay::go
