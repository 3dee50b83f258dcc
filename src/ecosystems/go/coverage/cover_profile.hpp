#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/changes/code_outline.hpp"

namespace assay::go {

/// Reads the cover profiles of one test binary. It reads the sources too, once each.
class ProfileReader {
 public:
  /// `modules` has the absolute folder of each module, by its path.
  ProfileReader(std::string root, std::map<std::string, std::string> modules)
      : m_root(std::move(root)), m_modules(std::move(modules)) {}

  /// What was not reached is only in the first profile that names its file. An error if the
  /// profile is cut short.
  Result<std::vector<FileCoverage>> read(std::string_view profile);

 private:
  struct Source {
    /// Empty for one outside the workspace.
    std::string file;
    /// Only kept if bytes and columns differ in it.
    std::string text;
    std::vector<CodeFunction> functions;
  };

  [[nodiscard]] Source load(std::string_view name) const;
  static void finish(const Source& source, Regions& regions, bool is_new);

  std::string m_root;
  std::map<std::string, std::string> m_modules;
  std::map<std::string, Source, std::less<>> m_sources;
};

}  // namespace assay::go
