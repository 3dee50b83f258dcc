#pragma once

#include <compare>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace assay {

/// Something that looks like tests, and that assay does not run.
struct LeftOut {
  /// A folder or a file, which `exclude` can name.
  std::string path;
  /// A word or three: "Jest", "Python", "outside the solution".
  std::string what;

  auto operator<=>(const LeftOut&) const = default;
};

/// What to call some test files of a project: its folder, unless that is the workspace's own.
std::string path_for_tests(const std::string& project_folder, const Strings& files);
/// One line that names them, and says what to do.
std::string left_out_line(const std::vector<LeftOut>& all);

}  // namespace assay
