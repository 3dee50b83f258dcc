#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay::cmake {

/// Turns the paths that compilers and programs print into locations. With ccache or a prefix map
/// they are relative, to a folder that the output does not name.
class PathResolver {
 public:
  /// `bases` are tried in order for a relative path.
  PathResolver(std::string workspace, Strings bases)
      : m_workspace(std::move(workspace)), m_bases(std::move(bases)) {}

  /// Empty if there is no such file.
  [[nodiscard]] Location at(std::string_view path, int line) const;
  /// The first `file:line` in a text that lies in the workspace.
  [[nodiscard]] Location first_in(std::string_view text) const;
  /// The text, with the workspace's paths made relative.
  [[nodiscard]] std::string shortened(std::string_view text) const {
    return replace_all(text, m_workspace + "/", "");
  }

 private:
  std::string m_workspace;
  Strings m_bases;
  mutable std::unordered_map<std::string, std::string> m_files;
};

}  // namespace assay::cmake
