#include "model/left_out.hpp"

#include <fmt/core.h>
#include <span>

#include "base/paths.hpp"

namespace assay {

std::string path_for_tests(const std::string& project_folder, const Strings& files) {
  if (project_folder != ".") {
    return project_folder;
  }
  std::string_view common = files.front();
  for (const std::string& file : files) {
    while (!is_within(file, common)) {
      common = parent_of(common);
    }
  }
  return std::string(common);
}

std::string left_out_line(const std::vector<LeftOut>& all) {
  constexpr std::size_t k_most_named = 8;
  Strings names;
  for (const auto& [path, what] : std::span(all).first(std::min(all.size(), k_most_named))) {
    names.push_back(fmt::format("{} ({})", path, what));
  }
  if (all.size() > names.size()) {
    names.push_back(
        fmt::format("and {} more that `assay doctor` names", all.size() - names.size()));
  }
  return fmt::format(
      "these look like tests, and are not run: {}. To silence this, add them to `exclude` in "
      "assay.toml",
      join(names, ", "));
}

}  // namespace assay
