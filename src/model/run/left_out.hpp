#pragma once

#include <compare>
#include <string>
#include <vector>

#include "base/text/text.hpp"

namespace assay {

/// Something that looks like tests, and that assay does not run.
struct LeftOut {
  /// A folder or a file, which `exclude` can name.
  std::string path;
  /// A word or three: "Jest", "Python", "outside the solution".
  std::string what;

  auto operator<=>(const LeftOut&) const = default;
};

/// Names some test files of a project by its folder. Where that is the workspace's own, which
/// nobody can exclude, it names the folders that hold them.
void add_left_out(const LeftOut& project, const Strings& files, std::vector<LeftOut>& found);
/// One line that names them, and says what to do.
std::string left_out_line(const std::vector<LeftOut>& all);

}  // namespace assay
